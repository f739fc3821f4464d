"""OpenDocument's paragraphs, lists, tables and shapes."""

import re
from collections.abc import Callable, Iterable, Iterator

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, attribute, find, find_all, integer
from deskhand.documents.reading import notation
from deskhand.documents.reading.numerals import numeral

_NUMBER_STYLES = {
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "": "none",
    "一": "chineseCounting",
}
_SKIPPED = re.compile(r"tracked-changes|notes|forms|.*-decls|.*-source|binary-data|ruby-text|page-(number|count)")
_MAX_REPEATS = 100


class Flow:
    def __init__(self, roots: list[Element], load: Callable[[str], Element | None]) -> None:
        """`roots` hold the styles and tracked changes; `load` gives the content of an embedded object."""

        def every(tag: str) -> list[Element]:
            return [each for root in roots for each in find_all(root, f"//{tag}")]

        self._load = load
        self._list_styles = {attribute(each, "name"): each for each in every("list-style")}
        self._outline = next(iter(every("outline-style")), None)
        self._changes = {attribute(each, "id") or "": find(each, "*") for each in every("changed-region")}
        self._counts: dict[Element | None, list[int]] = {}

    def blocks(self, elements: Iterable[Element]) -> Iterator[str]:
        for element in elements:
            match tag := markup.name_of(element):
                case "p" | "h":
                    yield from self._paragraph(element)
                case "list":
                    yield from self._list(element, None, 0)
                case "table":
                    yield from notation.table(self._row(row) for row in rows(element))
                case "frame":
                    yield from self._frame(element)
                case "annotation":
                    yield from self.comment(element)
                case "g" if all(markup.name_of(child) == "desc" for child in element):
                    pass  # A chart's note to itself of where its numbers came from.
                case "title" | "desc" if ":svg" in str(element.tag):
                    yield from notation.aside("Description", [markup.text(element)])
                case _ if not _SKIPPED.fullmatch(tag):
                    yield from self.blocks(element)

    def comment(self, annotation: Element, on: str = "") -> list[str]:
        return notation.comment(markup.text(find(annotation, "creator")), self.blocks(annotation), on=on)

    def _paragraph(self, element: Element, label: str = "") -> Iterator[str]:
        asides: list[str] = []
        text = self._inline(element, asides)
        if markup.name_of(element) == "h" and text.strip():
            level = min(max(integer(attribute(element, "outline-level"), 1), 1), 10)
            label = label or (self._label(self._outline, level - 1, None) if self._outline is not None else "")
            yield notation.heading(level, label + text)
        elif text.strip():
            yield label + text
        yield from asides

    def _inline(self, element: Element, asides: list[str]) -> str:
        pieces = [_collapsed(element.text)]
        for child in element:
            pieces += self._span(child, asides), _collapsed(child.tail)
        return "".join(pieces)

    def _span(self, element: Element, asides: list[str]) -> str:
        match tag := markup.name_of(element):
            case "s":
                return " " * min(integer(attribute(element, "c"), 1), _MAX_REPEATS)
            case "tab" | "line-break":
                return "\t" if tag == "tab" else "\n"
            case "a" if not (target := attribute(element, "href") or "#").startswith("#"):
                return notation.link(self._inline(element, asides), target)
            case "note":
                sign = f"[^{markup.text(find(element, 'note-citation'))}]"
                asides.append(f"{sign}: {notation.one_line(self.blocks(find_all(element, 'note-body')))}")
                return sign
            case "change" | "change-start" | "change-end":
                return self._change(tag, self._changes.get(attribute(element, "change-id") or ""))
            case "annotation":
                asides += self.comment(element)
            case _ if ":drawing:" in str(element.tag) and tag != "a":
                lines = list(self.blocks([element]))
                asides += lines if all(line[:1] in "[>" for line in lines) else notation.aside("Text box", lines)
            case _ if not _SKIPPED.fullmatch(tag):
                return self._inline(element, asides)
        return ""

    def _change(self, tag: str, change: Element | None) -> str:
        verb = None if change is None else {"insertion": "inserted", "deletion": "deleted"}.get(markup.name_of(change))
        if change is None or verb is None:
            return ""
        opening = notation.change(verb, markup.text(find(change, "change-info/creator")))
        if tag != "change":
            return opening if tag == "change-start" else "]"
        # A deleted passage is kept with the record of its change. Its own marks are left out: they could loop.
        passage = (markup.text(each) for part in change[1:] for each in part.iter("{*}p", "{*}h"))
        return f"{opening}{' '.join(passage)}]"

    def _list(self, element: Element, style: Element | None, depth: int) -> Iterator[str]:
        style = self._list_styles.get(attribute(element, "style-name"), style)
        if not (depth or attribute(element, "continue-list") or attribute(element, "continue-numbering") == "true"):
            self._counts.pop(style, None)
        for item in element:
            for index, child in enumerate(item):
                if markup.name_of(child) == "list":
                    yield from self._list(child, style, depth + 1)
                elif index == 0 and markup.name_of(item) == "list-item" and markup.name_of(child) in ("p", "h"):
                    label = self._label(style, depth, attribute(item, "start-value"))
                    yield from self._paragraph(child, "  " * depth + label)
                else:
                    yield from self.blocks([child])

    def _label(self, style: Element | None, depth: int, restart: str | None) -> str:
        levels = {integer(attribute(each, "level")) - 1: each for each in find_all(style, "*")}
        counts = self._counts.setdefault(style, [])
        following = (
            counts[depth] + 1 if depth < len(counts) else integer(attribute(levels.get(depth), "start-value"), 1)
        )
        counts[:] = [*(counts + [1] * depth)[:depth], integer(restart, following)]
        level = levels.get(depth)
        if level is None or markup.name_of(level).endswith(("bullet", "image")):
            return "- " if style is not self._outline or style is None else ""
        shown = range(max(depth + 1 - integer(attribute(level, "display-levels"), 1), 0), depth + 1)
        styles = {each: (attribute(levels.get(each), "num-format") or "")[:1] for each in shown}
        number = ".".join(filter(None, (numeral(counts[i], _NUMBER_STYLES.get(styles[i], "decimal")) for i in shown)))
        return (
            f"{attribute(level, 'num-prefix') or ''}{number}{attribute(level, 'num-suffix') or ''} " if number else ""
        )

    def _row(self, row: Element) -> list[list[str]]:
        return [lines for cell in row for lines in [list(self.blocks(cell))] * min(repeats(cell), _MAX_REPEATS)]

    def _frame(self, frame: Element) -> Iterator[str]:
        """Its first child is its content, and any further one a picture to show in place of that."""
        content = find(frame, "*")
        match None if content is None else markup.name_of(content):
            case "image":
                yield notation.image(markup.text(find(frame, "title")), markup.text(find(frame, "desc")))
                yield from self.blocks(find_all(content, "*"))
            case "object-ole":
                yield notation.attachment(attribute(frame, "name") or "object")
            case "object":
                inner = self._load(attribute(content, "href") or "")
                yield from self._object(content if inner is None else inner)
            case _:
                yield from self.blocks([*frame[:1], *find_all(frame, "title"), *find_all(frame, "desc")])

    def _object(self, root: Element | None) -> list[str]:
        if root is not None and markup.name_of(root) == "math":
            return notation.aside("Formula", [markup.text(find(root, "//annotation")) or markup.text(root)])
        label = "Object" if find(root, "//chart") is None else "Chart"
        return notation.aside(label, self.blocks(find_all(root, "//body")))


def rows(table: Element) -> Iterator[Element]:
    for child in table:
        if markup.name_of(child) == "table-row":
            yield child
        elif "row" in markup.name_of(child):  # A group, or the header.
            yield from rows(child)


def repeats(element: Element) -> int:
    return integer(attribute(element, "number-columns-repeated") or attribute(element, "number-rows-repeated"), 1)


def _collapsed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
