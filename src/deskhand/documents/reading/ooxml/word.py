"""Word documents. Footnotes, comments and text boxes follow the paragraph they belong to, so they share its page."""

from collections.abc import Iterable, Iterator

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, attribute, find, find_all, value
from deskhand.documents.office.parts import Part, chosen
from deskhand.documents.reading import notation
from deskhand.documents.reading.ooxml import drawings, runs
from deskhand.documents.reading.ooxml.equations import equation
from deskhand.documents.reading.ooxml.numbering import Numbering, Styles
from deskhand.documents.reading.ooxml.runs import Field, Mark, Marks, Paragraph

_MAX_COLUMNS = 63


def read(main: Part) -> Iterator[str]:
    document = _Document(main)
    yield from document.margins("header")
    yield from _Story(document, main).blocks(find_all(main.root, "body/*"))
    for key in list(document.comments):
        yield from document.comment(key)
    yield from document.margins("footer")


class _Document:
    """What the body, the margins, the notes and the comments share."""

    def __init__(self, main: Part) -> None:
        self._main = main
        self.styles = Styles(main.xml_of("styles"))
        self.numbering = Numbering(main.xml_of("numbering"), self.styles)
        self.comments = self._by_id("comment")
        self.commented: dict[str | None, list[str]] = {}
        self._notes = {kind: self._by_id(kind) for kind in ("footnote", "endnote")}
        self._note_counts = dict.fromkeys(self._notes, 0)
        self._threads = {attribute(each, "paraId"): each for each in find_all(main.xml_of("commentsExtended"), "*")}

    def margins(self, kind: str) -> Iterator[str]:
        texts: dict[tuple[str, ...], str] = {}
        for reference in find_all(self._main.root, f"//{kind}Reference"):
            if part := self._main.follow(reference):
                pages = {"first": ", first page", "even": ", even pages"}.get(attribute(reference, "type") or "", "")
                texts.setdefault(tuple(_Story(self, part).blocks(find_all(part.root, "*"))), kind.title() + pages)
        for lines, label in texts.items():
            yield from notation.aside(label, lines)

    def note(self, kind: str, key: str | None) -> tuple[str, list[str]]:
        """The sign to put in the text, and the note's lines."""
        if key not in self._notes[kind]:
            return "", []
        part, note = self._notes[kind].pop(key)
        self._note_counts[kind] += 1
        sign = f"[^{'e' if kind == 'endnote' else ''}{self._note_counts[kind]}]"
        return sign, [f"{sign}: {notation.one_line(_Story(self, part).blocks(note))}"]

    def comment(self, key: str | None) -> list[str]:
        """Nothing if it has been given already."""
        if key not in self.comments:
            return []
        part, comment = self.comments.pop(key)
        threads = (self._threads.get(attribute(each, "paraId") or "") for each in find_all(comment, "p"))
        thread = next((each for each in threads if each is not None), None)
        author, lines = attribute(comment, "author"), list(_Story(self, part).blocks(comment))
        passage = notation.quoted("".join(self.commented.pop(key, [])))
        if attribute(thread, "paraIdParent"):
            return notation.comment(author, lines, kind="Reply")
        kind = "Resolved comment" if attribute(thread, "done") == "1" else "Comment"
        return notation.comment(author, lines, on=passage, kind=kind)

    def _by_id(self, kind: str) -> dict[str | None, tuple[Part, Element]]:
        parts = self._main.related(f"{kind}s")
        return {attribute(each, "id"): (part, each) for part in parts for each in find_all(part.root, kind)}


class _Story:
    """One flow of text. Fields and commented passages can span its paragraphs."""

    def __init__(self, document: _Document, part: Part) -> None:
        self.document = document
        self.part = part
        self._fields: list[Field] = []
        self._open_comments: set[str | None] = set()

    def blocks(self, elements: Iterable[Element], asides: list[str] | None = None) -> Iterator[str]:
        """If `asides` is given, what would follow each paragraph is put there instead."""
        for element in elements:
            match markup.name_of(element):
                case "p":
                    text, following = self._paragraph(element)
                    yield from [text] if text else []
                    if asides is None:
                        yield from following
                    else:
                        asides += following
                case "tbl":
                    yield from self._table(element, asides)
                case "altChunk" if source := self.part.follow(element):
                    from deskhand.documents.reading.extract import nested

                    yield from nested(source.name, source.archive.read(source.name))
                case "commentRangeStart" | "commentRangeEnd":
                    self._inline([element], (), Paragraph())
                case "AlternateContent":
                    yield from self.blocks(chosen(element), asides)
                case tag if not tag.endswith("Pr"):
                    yield from self.blocks(element, asides)

    def _table(self, table: Element, asides: list[str] | None) -> Iterator[str]:
        following = [] if asides is None else asides
        yield from notation.table(self._row(row, following) for row in _nearest(table, "tr"))
        if asides is None:
            yield from following

    def _row(self, row: Element, asides: list[str]) -> list[list[str]]:
        def blanks(count: str | None, less: int = 0) -> list[list[str]]:
            return [[]] * (min(markup.integer(count), _MAX_COLUMNS) - less)

        cells = blanks(value(row, "trPr/gridBefore"))
        for cell in _nearest(row, "tc"):
            lines = list(self.blocks(cell, asides))
            cells += [lines, *blanks(value(cell, "tcPr/gridSpan"), 1)]
        for change in find_all(row, "trPr/ins") + find_all(row, "trPr/del"):
            cells.append([runs.change(change).around("this row")])
        return cells

    def _paragraph(self, element: Element) -> tuple[str, list[str]]:
        paragraph = Paragraph()
        # A paragraph that a tracked change removes takes no number: the rest are numbered as they will be.
        removed = find_all(element, "pPr/rPr/del") + find_all(element, "pPr/rPr/moveFrom")
        label = "" if removed else self.document.numbering.label(element)
        self._inline(element, (), paragraph)
        self._quote(" ")
        text = paragraph.text().strip("\n")
        if not text.strip():
            return "", paragraph.asides
        level = self.document.styles.heading_level(element)
        return notation.heading(level, label + text) if level else label + text, paragraph.asides

    def _inline(self, elements: Iterable[Element], marks: Marks, paragraph: Paragraph) -> None:
        for element in elements:
            match tag := markup.name_of(element):
                case "r":
                    self._run(element, marks + runs.appearance(element), paragraph)
                case "hyperlink" if url := self.part.url(element):
                    anchor = attribute(element, "anchor")
                    self._inline(element, (*marks, Mark(url=f"{url}#{anchor}" if anchor else url)), paragraph)
                case "fldSimple":
                    self._inline(element, marks + Field(attribute(element, "instr") or "").marks(), paragraph)
                case "oMath":
                    self._add(equation(element), marks, paragraph)
                case "commentRangeStart":
                    self._open_comments.add(attribute(element, "id"))
                case "commentRangeEnd":
                    self._open_comments.discard(attribute(element, "id"))
                case "AlternateContent":
                    self._inline(chosen(element), marks, paragraph)
                case _ if tag in runs.CHANGES:
                    self._inline(element, (*marks, runs.change(element)), paragraph)
                case _ if not tag.endswith("Pr"):
                    self._inline(element, marks, paragraph)

    def _run(self, elements: Iterable[Element], marks: Marks, paragraph: Paragraph) -> None:
        for element in elements:
            match tag := markup.name_of(element):
                case "fldChar":
                    self._field_sign(element, marks, paragraph)
                case "instrText" | "delInstrText" if self._fields:
                    self._fields[-1].instruction += element.text or ""
                case "footnoteReference" | "endnoteReference":
                    sign, lines = self.document.note(tag.removesuffix("Reference"), attribute(element, "id"))
                    self._add(sign, marks, paragraph)
                    paragraph.asides += lines
                case "commentReference":
                    paragraph.asides += self.document.comment(attribute(element, "id"))
                case "drawing" | "pict" | "object":
                    paragraph.asides += self._drawing([element])
                case "ruby":
                    self._inline(find_all(element, "rubyBase"), marks, paragraph)
                case "AlternateContent":
                    self._run(chosen(element), marks, paragraph)
                case _:
                    before = paragraph.pieces[-1][1] if paragraph.pieces else ""
                    self._add(runs.characters(element, before), marks, paragraph)

    def _field_sign(self, sign: Element, marks: Marks, paragraph: Paragraph) -> None:
        match attribute(sign, "fldCharType"):
            case "begin":
                self._add(runs.form_value(sign), marks, paragraph)
                self._fields.append(Field())
            case "separate" if self._fields:
                self._fields[-1].in_result = True
            case "end" if self._fields:
                self._fields.pop()

    def _add(self, text: str, marks: Marks, paragraph: Paragraph) -> None:
        if text:
            links = tuple(mark for each in self._fields if each.in_result for mark in each.marks())
            paragraph.pieces.append((tuple(sorted(links + marks, key=lambda mark: bool(mark.url))), text))
            self._quote(text)

    def _quote(self, text: str) -> None:
        for key in self._open_comments:
            self.document.commented.setdefault(key, []).append(text)

    def _drawing(self, elements: Iterable[Element]) -> Iterator[str]:
        for element in elements:
            match markup.name_of(element):
                case "txbxContent":
                    yield from notation.aside("Text box", _Story(self.document, self.part).blocks(element))
                case "textpath":
                    yield from notation.aside("WordArt", [element.get("string", "")])
                case "inline" | "anchor" if find(element, "graphic/graphicData/pic") is not None:
                    yield drawings.picture(find(element, "docPr"), self.part)
                case "shape" if find(element, "imagedata") is not None and find(element, "textbox") is None:
                    yield from [notation.image(element.get("alt"))] if element.getnext() is None else []
                case "OLEObject":
                    yield drawings.embedded(element, self.part)
                case "chart" | "relIds" | "pic" | "sp":
                    yield from drawings.shapes([element], self.part)
                case "AlternateContent":
                    yield from self._drawing(chosen(element))
                case _:
                    yield from self._drawing(element)


def _nearest(parent: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which content controls may wrap."""
    for child in parent:
        yield from [child] if markup.name_of(child) == tag else _nearest(child, tag)
