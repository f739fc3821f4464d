"""Real Word lists. Each list gets a numbering of its own, so that its numbers start where the Markdown's do."""

from docx.oxml.ns import qn

from deskhand.documents.office.elements import children
from deskhand.documents.office.markup import Element
from deskhand.documents.writing.design import CHECKBOXES
from deskhand.documents.writing.word.markup import value, w

INDENT = 400
"""For each level, in twips."""

_LEVELS = range(9)
_BULLETS = "•–•"
_FORMATS = ("decimal", "lowerLetter", "lowerRoman")


class Numbering:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._definitions: dict[str, str] = {}
        self._marks: dict[str, int] = {}
        self._last_list = max((int(num.get(qn("w:numId"), 0)) for num in children(root, "num")), default=0)

    def bullets(self, level: int, theirs: str) -> int:
        """`theirs` is the id of the template's bulleted list, if it has one."""
        return int(theirs) if self._template_definition(theirs, level) else self._marked(_BULLETS)

    def checkbox(self, done: bool) -> int:
        return self._marked(CHECKBOXES[done])

    def numbers(self, level: int, start: int, theirs: str) -> int:
        definition = self._template_definition(theirs, level) or self._define("")
        return self._add_list(definition, w("lvlOverride", w("startOverride", val=start), ilvl=level))

    def _marked(self, marks: str) -> int:
        if marks not in self._marks:
            self._marks[marks] = self._add_list(self._define(marks))
        return self._marks[marks]

    def _template_definition(self, list_id: str, level: int) -> str:
        """The definition behind one of the template's lists, provided that it reaches this level."""
        lists = (num for num in children(self._root, "num") if list_id and num.get(qn("w:numId")) == list_id)
        wanted = next((value(num, "abstractNumId") for num in lists), None)
        for definition in children(self._root, "abstractNum"):
            if definition.get(qn("w:abstractNumId")) == wanted and len(children(definition, "lvl")) > level:
                return wanted or ""
        return ""

    def _define(self, marks: str) -> str:
        """Nine levels that cycle through these bullets or, with none, through kinds of numbers."""
        if marks not in self._definitions:
            others = children(self._root, "abstractNum")
            number = max((int(other.get(qn("w:abstractNumId"), 0)) for other in others), default=0) + 1
            levels = (_level(level, marks) for level in _LEVELS)
            definition = w("abstractNum", w("multiLevelType", val="multilevel"), *levels, abstractNumId=number)
            self._root.insert(len(children(self._root, "numPicBullet")) + len(others), definition)
            self._definitions[marks] = str(number)
        return self._definitions[marks]

    def _add_list(self, definition: str, restart: Element | None = None) -> int:
        self._last_list += 1
        self._root.append(w("num", w("abstractNumId", val=definition), restart, numId=self._last_list))
        self._root.extend(children(self._root, "numIdMacAtCleanup"))  # It must stay last.
        return self._last_list


def _level(level: int, marks: str) -> Element:
    font = "Segoe UI Symbol" if marks in CHECKBOXES.values() else "Arial"
    return w(
        "lvl",
        w("start", val=1),
        w("numFmt", val="bullet" if marks else _FORMATS[level % len(_FORMATS)]),
        w("lvlText", val=marks[level % len(marks)] if marks else f"%{level + 1}."),
        w("lvlJc", val="left"),
        w("pPr", w("ind", left=INDENT * (level + 1), hanging=INDENT - 60)),
        w("rPr", w("rFonts", ascii=font, hAnsi=font, cs=font, hint="default")) if marks else None,
        ilvl=level,
    )
