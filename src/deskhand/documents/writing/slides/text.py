"""Writes text into shapes. Whatever the layout already says is left to it, so that a change of theme still works."""

from collections.abc import Sequence
from copy import deepcopy

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import OxmlElement
from pptx.text.text import TextFrame, _Paragraph, _Run
from pptx.util import Pt

from deskhand.documents.office.elements import children, ensure
from deskhand.documents.office.markup import Element
from deskhand.documents.writing.design import CODE_FONT, language_of
from deskhand.documents.writing.slides.layouts import Frame, Level
from deskhand.documents.writing.slides.pieces import LIST_INDENT, NUMBER_INDENT, Prose
from deskhand.documents.writing.tree import Footnote, Line, Text, plain

_NUMBERINGS = ("arabicPeriod", "alphaLcPeriod", "romanLcPeriod")
_LARGEST_NUMBER = 32_767


def write_prose(target: TextFrame, prose: Sequence[Prose], frame: Frame, scale: float, *, is_title: bool) -> None:
    starts: dict[int, tuple[int, int]] = {}
    for paragraph, piece in zip(paragraphs(target, len(prose)), prose, strict=True):
        level = frame.levels[piece.depth]
        paragraph.level = piece.depth
        # PowerPoint counts on through neighbours that have the same first number, and starts again after any other.
        start, expected = starts.get(piece.depth, (1, -1))
        start = start if piece.number is None or piece.number == expected else piece.number
        starts = {depth: run for depth, run in starts.items() if depth < piece.depth}
        if piece.number is not None:
            starts[piece.depth] = start, piece.number + 1
        if not is_title:
            _set_bullet(paragraph._p.get_or_add_pPr(), piece, level, start)
        write_line(paragraph, piece.text, None if scale == 1 else round(level.size * scale * 2) / 2)
        for run in paragraph.runs if piece.role in ("heading", "quote") else ():
            run.font.color.theme_color = MSO_THEME_COLOR.ACCENT_1
            run.font.italic = run.font.italic or (piece.role == "quote" and plain(piece.text)[:40].isascii()) or None


def inherit(target: TextFrame, frame: Frame) -> None:
    """Give a text box the styles that a placeholder in this frame would have."""
    own: list[Element] = list(target._txBody.iter(qn("a:lstStyle")))
    for n in range(1, 10):
        found = [level for style in frame.levels.styles for level in style.findall(qn(f"a:lvl{n}pPr"))]
        if found:
            own[0].append(level := deepcopy(found[-1]))
            for font in children(level, "defRPr"):
                font.set("sz", str(round(frame.levels[n - 1].size * 100)))


def paragraphs(target: TextFrame, count: int) -> list[_Paragraph]:
    for _ in range(count - 1):
        target._txBody.add_p()
    return list(target.paragraphs)


def write_line(paragraph: _Paragraph, line: Line, size: float | None) -> None:
    language = language_of(plain(line))
    for piece in line:
        if isinstance(piece, Footnote):
            piece = Text(str(piece.number), frozenset({"superscript"}))
        if isinstance(piece, Text):
            for n, words in enumerate(piece.text.split("\n")):
                if n:
                    paragraph._p.add_br()
                if words:
                    run = paragraph.add_run()
                    run.text = words
                    run.font._rPr.set("lang", language)
                    _style(run, piece, size)
    if size:
        # Line breaks and empty paragraphs take their height from a size of their own.
        for mark in (
            *(ensure(br, "rPr") for br in children(paragraph._p, "br")),
            paragraph._p.get_or_add_endParaRPr(),
        ):
            mark.set("sz", str(round(size * 100)))


def _style(run: _Run, piece: Text, size: float | None) -> None:
    font, marks = run.font, piece.marks
    font.size = Pt(size) if size else None
    font.bold, font.italic, font.underline = (mark in marks or None for mark in ("bold", "italic", "underline"))
    font.name = CODE_FONT if "code" in marks else None
    if "strike" in marks:
        font._rPr.set("strike", "sngStrike")
    if marks & {"superscript", "subscript"}:
        font._rPr.set("baseline", "30000" if "superscript" in marks else "-25000")
    if piece.link and not piece.link.startswith("#"):
        run.hyperlink.address = piece.link


def _set_bullet(properties: Element, piece: Prose, level: Level, start: int) -> None:
    def add(name: str, **attributes: str) -> None:
        properties.append(element := OxmlElement(f"a:{name}"))
        element.attrib.update(attributes)

    if piece.role != "item":
        indent = Pt(LIST_INDENT * (piece.depth + (piece.role == "quote")))
        properties.attrib.update({"marL": str(indent), "indent": "0"})
        add("buNone")
        return
    if not level.has_bullet or piece.number is not None:
        hanging = LIST_INDENT + NUMBER_INDENT * (piece.number is not None)
        properties.attrib.update({"marL": str(Pt(LIST_INDENT * piece.depth + hanging)), "indent": str(Pt(-hanging))})
    if piece.number is not None and not piece.mark:
        add("buFont", typeface="+mn-lt")
        add("buAutoNum", type=_NUMBERINGS[piece.depth % 3], startAt=str(min(max(start, 1), _LARGEST_NUMBER)))
    elif piece.mark or not level.has_bullet:
        add("buFont", typeface="Segoe UI Symbol" if piece.mark else "Arial")
        add("buChar", char=piece.mark or "•")
