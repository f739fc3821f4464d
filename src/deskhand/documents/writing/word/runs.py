"""A line of text as Word runs, with its links, pictures and footnotes."""

import io
import re
from collections.abc import Iterator
from itertools import count

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.shared import Pt

from deskhand.documents.fonts import is_wide
from deskhand.documents.office.markup import Element
from deskhand.documents.writing.tree import Document, Footnote, Heading, Line, Picture, Text
from deskhand.documents.writing.word.blank import Blank
from deskhand.documents.writing.word.markup import field_mark, field_start, w

_FIRST_DRAWING = 10_000  # Above the ids of any drawings in a template's headers.


class Runs:
    def __init__(self, blank: Blank, document: Document) -> None:
        self._blank = blank
        self._styles = blank.styles
        headings = (block for block in document.blocks if isinstance(block, Heading))
        self.bookmarks = {heading.anchor: f"_Toc{900_000 + n}" for n, heading in enumerate(headings)}
        self._cited: set[int] = set()
        self._drawings = count(_FIRST_DRAWING)
        self._marks = count(_FIRST_DRAWING)

    def line(self, line: Line, width: float, size: float | None = None) -> Iterator[Element]:
        """`width` is the room for a picture, and `size` a type size other than the style's, both in points."""
        for piece in line:
            match piece:
                case Text():
                    yield self._text(piece, self._blank.file.part, size)
                case Picture():
                    yield self.picture(piece, width)
                case Footnote():
                    yield from self._footnote(piece)

    def picture(self, picture: Picture, width: float) -> Element:
        size = picture.within(width, self._blank.height * 0.8)
        key, image = self._blank.file.part.get_or_add_image(io.BytesIO(picture.data))
        drawing = CT_Inline.new_pic_inline(next(self._drawings), key, image.filename, *map(Pt, size))
        drawing.docPr.set("descr", picture.description)
        return w("r", w("drawing", drawing))

    def bookmarked(self, name: str, *content: Element) -> list[Element]:
        number = next(self._marks)
        return [w("bookmarkStart", id=number, name=name), *content, w("bookmarkEnd", id=number)]

    def _text(self, piece: Text, part: Part, size: float | None) -> Element:
        marks = piece.marks
        bookmark = self.bookmarks.get(piece.link[1:]) if piece.link.startswith("#") else None
        address = "" if piece.link.startswith("#") else piece.link
        style = "Hyperlink" if bookmark or address else "InlineCode" if "code" in marks else None
        position = next((mark for mark in ("superscript", "subscript") if mark in marks), None)
        properties = w(
            "rPr",
            w("rStyle", val=self._styles[style]) if style else None,
            # Without the hint, Word sets the quotation marks of Chinese text in the Latin font.
            w("rFonts", hint="eastAsia") if re.search("[“”‘’…—]", piece.text) and _is_cjk(piece.text) else None,
            *([w("b"), w("bCs")] if "bold" in marks else []),
            *([w("i"), w("iCs")] if "italic" in marks else []),
            w("strike") if "strike" in marks else None,
            w("sz", val=round(size * 2)) if size else None,
            w("u", val="single") if "underline" in marks else None,
            w("vertAlign", val=position) if position else None,
        )
        parts = filter(None, re.split(r"([\n\t])", piece.text))
        content = (w("br") if text == "\n" else w("tab") if text == "\t" else w("t", text) for text in parts)
        run = w("r", properties if len(properties) else None, *content)
        if bookmark:
            return w("hyperlink", run, anchor=bookmark)
        if address:
            run = w("hyperlink", run)
            run.set(qn("r:id"), part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return run

    def _footnote(self, note: Footnote) -> list[Element]:
        def raised(content: Element) -> Element:
            return w("r", w("rPr", w("rStyle", val=self._styles["FootnoteReference"])), content)

        bookmark = f"_Ref{900_000 + note.number}"
        if note.number in self._cited:
            return [*field_start(rf"NOTEREF {bookmark} \f \h"), raised(w("t", str(note.number))), field_mark("end")]
        self._cited.add(note.number)
        part, notes = self._blank.footnotes()
        identifier = max(int(other.get(qn("w:id"), 0)) for other in notes) + 1
        text = (self._text(piece, part, None) for piece in (Text(" "), *note.text) if isinstance(piece, Text))
        style = w("pPr", w("pStyle", val=self._styles["FootnoteText"]))
        notes.append(w("footnote", w("p", style, raised(w("footnoteRef")), *text), id=identifier))
        return self.bookmarked(bookmark, raised(w("footnoteReference", id=identifier)))


def _is_cjk(text: str) -> bool:
    return 3 * sum(map(is_wide, text)) > len(text)
