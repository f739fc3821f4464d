"""The numbers that Word puts before paragraphs. They are not in the file: it counts them as it lays out the text."""

import re
from collections.abc import Iterator

from deskhand.documents.office.markup import Element, attribute, find, find_all, integer, value
from deskhand.documents.reading.numerals import numeral

_BODY_TEXT = 9


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in find_all(root, "style")}

    def lineage(self, style_id: str | None) -> Iterator[Element]:
        """A style, then those it is based on."""
        seen = set()
        while style_id and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = value(self._by_id[style_id], "basedOn")

    def heading_level(self, paragraph: Element) -> int | None:
        for source in (paragraph, *self.lineage(value(paragraph, "pPr/pStyle"))):
            # Built-in styles keep these English names in every language's Word.
            if named := re.fullmatch(r"heading (\d)|title", (value(source, "name") or "").lower()):
                return int(named[1] or 1)
            if (outline := value(source, "pPr/outlineLvl")) is not None:
                return integer(outline) + 1 if integer(outline) < _BODY_TEXT else None
        return None


class Numbering:
    """Ask for each paragraph's label once, in the document's order."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {attribute(each, "abstractNumId"): each for each in find_all(root, "abstractNum")}
        self._lists = {attribute(each, "numId"): each for each in find_all(root, "num")}
        self._counts: dict[Element, dict[int, int]] = {}  # Lists of one definition count on from each other.
        self._restarted: set[tuple[Element, int]] = set()

    def label(self, paragraph: Element) -> str:
        """The indent, the number or bullet, and a space; or nothing."""
        sources = [paragraph, *self._styles.lineage(value(paragraph, "pPr/pStyle"))]
        instance = self._lists.get(_inherited(sources, "pPr/numPr/numId"))
        definition = self._definition(instance)
        if instance is None or definition is None:
            return ""
        levels = {
            integer(attribute(level, "ilvl")): level
            for level in (*find_all(definition, "lvl"), *find_all(instance, "lvlOverride/lvl"))
        }
        depth = _depth(sources, levels)
        if depth not in levels:
            return ""
        counts = self._count(instance, definition, levels, depth)
        text = "-" if _style(levels[depth]) == "bullet" else _fill(levels, depth, counts)
        return f"{'  ' * depth}{text} " if text else ""

    def _definition(self, instance: Element | None) -> Element | None:
        definition = self._definitions.get(value(instance, "abstractNumId"))
        for style in self._styles.lineage(value(definition, "numStyleLink")):
            return self._definitions.get(value(self._lists.get(value(style, "pPr/numPr/numId")), "abstractNumId"))
        return definition

    def _count(self, instance: Element, definition: Element, levels: dict[int, Element], depth: int) -> dict[int, int]:
        counts = self._counts.setdefault(definition, {})
        for higher in range(depth):
            counts.setdefault(higher, _start(levels.get(higher)))
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        for override in find_all(instance, "lvlOverride"):
            start = value(override, "startOverride")
            if start and integer(attribute(override, "ilvl")) == depth and (instance, depth) not in self._restarted:
                self._restarted.add((instance, depth))
                counts[depth] = integer(start)
        for deeper in [level for level in counts if level > depth]:
            if depth < integer(value(levels.get(deeper), "lvlRestart"), deeper):
                del counts[deeper]
        return counts


def _inherited(sources: list[Element], path: str) -> str | None:
    return next((found for source in sources if (found := value(source, path)) is not None), None)


def _depth(sources: list[Element], levels: dict[int, Element]) -> int:
    if (given := _inherited(sources, "pPr/numPr/ilvl")) is not None:
        return integer(given)
    styles = {attribute(source, "styleId") for source in sources[1:]}
    return next((depth for depth, level in levels.items() if value(level, "pStyle") in styles), 0)


def _start(level: Element | None) -> int:
    return integer(value(level, "start"), 1 if level is None else 0)


def _style(level: Element | None) -> str:
    return value(level, "//numFmt") or "decimal"


def _fill(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    legal = find(levels[depth], "isLgl") is not None

    def number(slot: re.Match[str]) -> str:
        level = int(slot[1]) - 1
        return numeral(counts.get(level, 1), "decimal" if legal else _style(levels.get(level)))

    return re.sub(r"%(\d)", number, value(levels[depth], "lvlText") or "").strip()
