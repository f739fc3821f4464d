"""One HTML file that needs nothing else. It is built as elements, so text stays text, and it may load nothing."""

import base64
from collections.abc import Iterator

from lxml import html
from lxml.html import HtmlElement
from lxml.html.builder import E

from deskhand.documents.writing import design, tree
from deskhand.documents.writing.pictures import as_picture
from deskhand.documents.writing.templates import sheet
from deskhand.documents.writing.tree import Block, Blocks, Document, Line, Mark, plain

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TAGS: dict[Mark, str] = {
    "code": "code",
    "bold": "strong",
    "italic": "em",
    "underline": "u",
    "strike": "s",
    "superscript": "sup",
    "subscript": "sub",
}


def write_html(document: Document, name: str) -> bytes:
    fonts = {"east_asian_font": design.EAST_ASIAN_FONTS[document.language], "code_font": design.CODE_FONT}
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta({"http-equiv": "Content-Security-Policy"}, content=_POLICY),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.title(plain(document.title) or name),
        E.style(sheet("web.css", design.COLOURS | fonts)),
    )
    page = E.html(head, E.body(*_Page(document).elements()), lang=document.language)
    return html.tostring(page, doctype="<!doctype html>", encoding="utf-8", pretty_print=True)


class _Page:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._footnotes: dict[int, Line] = {}

    def elements(self) -> Iterator[HtmlElement]:
        document = self._document
        header = E.header(*([E.h1(*self._line(document.title))] if document.title else []))
        lines = {"subtitle": document.subtitle, "byline": document.byline}
        header.extend([E.p({"class": kind}, text) for kind, text in lines.items() if text])
        if len(header):
            yield header
        yield E.main(*self._blocks(document.blocks))
        if self._footnotes:
            yield E.footer(E.ol(*(E.li(*self._line(text), id=f"note:{n}") for n, text in self._footnotes.items())))

    def _blocks(self, blocks: Blocks) -> list[HtmlElement]:
        return [element for block in blocks if (element := self._block(block)) is not None]

    def _block(self, block: Block) -> HtmlElement | None:
        match block:
            case tree.Heading(level, text, anchor):
                return E(f"h{min(level + bool(self._document.title), 6)}", *self._line(text), id=anchor)
            case tree.Paragraph(text):
                return E.p(*self._line(text))
            case tree.Listing(items, start):
                entries = map(self._item, items)
                return E.ul(*entries) if start is None else E.ol(*entries, start=str(start))
            case tree.Table():
                return self._table(block)
            case tree.Figure(content, caption):
                return E.figure(_image(as_picture(content)), *([E.figcaption(caption)] if caption else []))
            case tree.Quote(blocks):
                return E.blockquote(*self._blocks(blocks))
            case tree.Code(code):
                return E.pre(E.code(code))
            case tree.Rule():
                return E.hr()
            case tree.PageBreak():
                return E.div({"class": "page-break"})
            case tree.TableOfContents() if outline := self._document.outline:
                links = (E.li({"class": f"level-{h.level}"}, E.a(plain(h.text), href=f"#{h.anchor}")) for h in outline)
                return E.nav(E.h2(design.CONTENTS[self._document.language]), E.ul(*links))
        return None

    def _item(self, item: tree.Item) -> HtmlElement:
        text, rest = item.parts
        if item.done is None:
            return E.li(*self._line(text), *self._blocks(rest))
        box = E.input({"checked": ""} if item.done else {}, type="checkbox", disabled="")
        return E.li({"class": "task"}, box, *self._line(text), *self._blocks(rest))

    def _table(self, table: tree.Table) -> HtmlElement:
        def row(tag: str, cells: tuple[Line, ...]) -> HtmlElement:
            pairs = zip(cells, table.alignments, strict=True)
            return E.tr(*(E(tag, {} if side == "left" else {"class": side}, *self._line(cell)) for cell, side in pairs))

        head = [E.thead(row("th", table.header))] if table.header else []
        return E.div({"class": "table"}, E.table(*head, E.tbody(*(row("td", cells) for cells in table.rows))))

    def _line(self, line: Line) -> Iterator[HtmlElement | str]:
        for piece in line:
            match piece:
                case tree.Picture():
                    yield _image(piece)
                case tree.Footnote(number, text):
                    self._footnotes[number] = text
                    yield E.sup(E.a(str(number), href=f"#note:{number}"))
                case tree.Text(text, marks, link):
                    content = [part for words in text.split("\n") for part in (E.br(), words)][1:]
                    for tag in (tag for mark, tag in _TAGS.items() if mark in marks):
                        content = [E(tag, *content)]
                    yield from [E.a(*content, href=link)] if link else content


def _image(picture: tree.Picture) -> HtmlElement:
    source = f"data:image/{picture.form};base64,{base64.b64encode(picture.data).decode()}"
    return E.img(src=source, alt=picture.description, width=str(round(picture.width * 4 / 3)))
