"""A document's blocks as Word paragraphs and tables. Their looks come from styles, so the user can restyle them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import cast

from docx.oxml.text.paragraph import CT_P
from docx.shared import Twips
from docx.text.parfmt import ParagraphFormat

from deskhand.documents.office.markup import Element
from deskhand.documents.writing import design, tree
from deskhand.documents.writing.measure import column_shares, count_lines, table_size
from deskhand.documents.writing.pdf import heading_pages
from deskhand.documents.writing.pictures import as_picture
from deskhand.documents.writing.tree import Block, Blocks, Document, Line, Text, plain
from deskhand.documents.writing.word.blank import Blank
from deskhand.documents.writing.word.markup import field, field_mark, field_start, twips, w
from deskhand.documents.writing.word.numbering import INDENT, Numbering
from deskhand.documents.writing.word.runs import Runs

_NUMBERED = re.compile(r"\d{1,2}(\.\d+)*[.、)\s]|[IVX]+\. |[第（(]?[一二三四五六七八九十\d]+[、章节条）)]")
_TABLE_SIZE = 10
_GAP = 160  # Twips between a list or a table and what follows.
_SHORT_TABLE = 12  # Lines. A table of no more is kept on one page.


def write_docx(document: Document, template: bytes | None) -> bytes:
    blank = Blank(document, template)
    blank.body.extend(_Body(blank, document).elements())
    return blank.save()


@dataclass(frozen=True)
class _Place:
    style: str
    """Of plain paragraphs here."""
    depth: int = 0
    """How many lists enclose it."""


class _Body:
    def __init__(self, blank: Blank, document: Document) -> None:
        self._blank = blank
        self._document = document
        self._styles = blank.styles
        self._runs = Runs(blank, document)
        self._numbering = Numbering(blank.numbering)

    def elements(self) -> list[Element]:
        document = self._document
        opening = {"Title": document.title, "Subtitle": _text(document.subtitle), "Byline": _text(document.byline)}
        elements = [self._paragraph(style, self._line(line)) for style, line in opening.items() if line]
        elements += self._blocks(document.blocks, _Place(self._styles.body))
        return elements if elements and isinstance(elements[-1], CT_P) else [*elements, _spacer()]

    def _blocks(self, blocks: Blocks, place: _Place) -> list[Element]:
        elements: list[Element] = []
        previous: Block | None = None
        for block in (block for block in blocks if not isinstance(block, tree.SpeakerNotes)):
            made = list(self._block(block, place))
            if made and previous:
                _join(previous, elements, block, made, is_nested=place.depth > 0)
            elements += made
            previous = block
        return elements

    def _block(self, block: Block, place: _Place) -> Iterator[Element]:
        indent = w("ind", left=INDENT * place.depth) if place.depth else None
        match block:
            case tree.Heading(level, text, anchor):
                name = self._runs.bookmarks.get(anchor)
                content = self._runs.bookmarked(name, *self._line(text)) if name else self._line(text)
                # A template may number its headings, and one that comes with a number must not get two.
                has_two = self._styles.numbering_of(f"Heading{level}") and _NUMBERED.match(plain(text))
                yield self._paragraph(f"Heading{level}", content, w("numPr", w("numId", val=0)) if has_two else None)
            case tree.Paragraph(text):
                yield self._paragraph(place.style, self._line(text), indent)
            case tree.Listing():
                yield from self._list(block, place)
            case tree.Table():
                yield self._table(block, INDENT * place.depth)
            case tree.Figure(content, caption):
                picture = self._runs.picture(as_picture(content), self._blank.width - INDENT * place.depth / 20)
                yield self._paragraph("Figure", [picture], w("keepNext") if caption else None, indent)
                if caption:
                    yield self._paragraph("Caption", self._line(_text(caption)))
            case tree.Quote(blocks):
                yield from self._blocks(blocks, replace(place, style="Quote"))
            case tree.Code(code):
                whole = w("keepLines") if code.count("\n") < _SHORT_TABLE else None
                yield self._paragraph("CodeBlock", self._line(_text(code)), whole, indent)
            case tree.Rule():
                yield self._paragraph("Rule", [])
            case tree.TableOfContents() if self._document.outline:
                yield self._contents()

    def _line(self, line: Line) -> Iterator[Element]:
        return self._runs.line(line, self._blank.width)

    def _paragraph(self, style: str, content: Iterable[Element], *properties: Element | None) -> Element:
        return w("p", w("pPr", w("pStyle", val=self._styles[style]), *properties), *content)

    def _list(self, listing: tree.Listing, place: _Place) -> Iterator[Element]:
        style, level = "ListBullet" if listing.start is None else "ListNumber", min(place.depth, 8)
        theirs = self._styles.numbering_of(style)
        if listing.start is None:
            shared = self._numbering.bullets(level, theirs)
        else:
            shared = self._numbering.numbers(level, listing.start, theirs)
        for item in listing.items:
            text, rest = item.parts
            number = shared if item.done is None else self._numbering.checkbox(item.done)
            yield self._paragraph(style, self._line(text), w("numPr", w("ilvl", val=level), w("numId", val=number)))
            yield from self._blocks(rest, _Place("ListContinue", place.depth + 1))

    def _table(self, table: tree.Table, indent: int) -> Element:
        room = self._blank.width - indent / 20
        size = table_size(table, room, _TABLE_SIZE, smallest=7)
        widths = [share * room for share in column_shares(table, room / size)]
        rows = [table.header, *table.rows] if table.header else list(table.rows)
        heights = [max(count_lines(cell, x / size - 1) for cell, x in zip(row, widths, strict=True)) for row in rows]
        element = w(
            "tbl",
            w(
                "tblPr",
                w("tblStyle", val=self._styles["ReportTable"]),
                w("tblW", w=twips(room), type="dxa"),
                w("tblInd", w=indent, type="dxa"),
                w("tblLayout", type="fixed"),
                w("tblLook", val="0420" if table.header else "0400", firstRow=int(bool(table.header)), noVBand=1),
            ),
            w("tblGrid", *(w("gridCol", w=twips(width)) for width in widths)),
        )
        for n, row in enumerate(rows):
            is_header = n == 0 and bool(table.header)
            holds_on = n < len(rows) - 1 and (is_header or sum(heights) <= _SHORT_TABLE)
            whole = w("cantSplit") if heights[n] <= _SHORT_TABLE else None
            cells = (
                self._cell(text, width, alignment, size, is_header=is_header, holds_on=holds_on)
                for text, width, alignment in zip(row, widths, table.alignments, strict=True)
            )
            element.append(w("tr", w("trPr", whole, w("tblHeader") if is_header else None), *cells))
        return element

    def _cell(
        self, text: Line, width: float, alignment: tree.Alignment, size: float, *, is_header: bool, holds_on: bool
    ) -> Element:
        # The header's fill is on the cell too: in a viewer that ignores table styles, white text would vanish.
        fill = self._styles.header_fill if is_header else ""
        if is_header and not fill:
            text = tree.marked(text, "bold")
        paragraph = self._paragraph(
            "TableHeading" if fill else "TableText",
            self._runs.line(text, max(width - 11, 10), size if size != _TABLE_SIZE else None),
            w("keepNext") if holds_on else None,
            w("jc", val=alignment) if alignment != "left" else None,
        )
        properties = w(
            "tcPr",
            w("tcW", w=twips(width), type="dxa"),
            w("shd", val="clear", color="auto", fill=fill) if fill else None,
            w("vAlign", val="bottom") if is_header else None,
        )
        return w("tc", properties, paragraph)

    def _contents(self) -> Element:
        """Only a word processor knows the pages for certain, so Word is asked to correct them."""
        self._blank.update_fields_on_opening()
        pages = heading_pages(self._document, self._blank.width, self._blank.height)
        entries = []
        for heading in self._document.outline:
            bookmark = self._runs.bookmarks[heading.anchor]
            number = [w("r", w("tab")), *field(rf"PAGEREF {bookmark} \h", str(pages[heading.anchor]))]
            link = w("hyperlink", w("r", w("t", plain(heading.text))), *number, anchor=bookmark)
            leader = w("tabs", w("tab", val="right", leader="dot", pos=twips(self._blank.width)))
            entries.append(self._paragraph(f"TOC{heading.level}", [link], leader))
        entries[0][1:1] = field_start(r'TOC \o "1-3" \h \z \u')
        entries[-1].append(field_mark("end"))
        caption = self._paragraph("TOCHeading", self._line(_text(design.CONTENTS[self._document.language])))
        gallery = w("docPartObj", w("docPartGallery", val="Table of Contents"), w("docPartUnique"))
        return w("sdt", w("sdtPr", gallery), w("sdtContent", caption, *entries))


def _join(previous: Block, above: list[Element], block: Block, below: list[Element], *, is_nested: bool) -> None:
    """Set what depends on two neighbours: page breaks, gaps, and a lead-in staying with what it introduces."""
    last, first = above[-1] if above else None, below[0]
    if isinstance(previous, tree.PageBreak):
        if not isinstance(first, CT_P):
            below.insert(0, first := _spacer())
        _format(first).page_break_before = True
    elif isinstance(previous, tree.Table) and not isinstance(block, tree.Heading):
        if isinstance(first, CT_P):
            _format(first).space_before = Twips(_GAP + 40)
        else:
            below.insert(0, _spacer())  # Word would merge two tables that touch.
    elif isinstance(previous, tree.Listing) and isinstance(last, CT_P) and not is_nested:
        _format(last).space_after = Twips(_GAP)
    elif isinstance(previous, tree.Paragraph) and isinstance(last, CT_P) and previous.leads_in:
        _format(last).keep_with_next = True


def _format(paragraph: Element) -> ParagraphFormat:
    return ParagraphFormat(cast(CT_P, paragraph))


def _spacer() -> Element:
    return w("p", w("pPr", w("spacing", before=0, after=0, line=_GAP, lineRule="exact")))


def _text(text: str) -> Line:
    return (Text(text),) if text else ()
