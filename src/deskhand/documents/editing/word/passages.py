"""A stretch of neighbouring paragraphs as plain text, with the way back from an offset to its XML."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deskhand.documents.editing.word.markup import content, get, run_text, runs, text_of
from deskhand.documents.editing.word.revisions import Reviser
from deskhand.documents.office.elements import ancestors, child, descendants, keep_spaces, parent_of
from deskhand.documents.office.markup import Element, name_of


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    element: Element
    """A run; or a paragraph, standing for its end mark."""
    link: Element | None = None
    """The hyperlink or field whose text this is. Text typed beside it must not become part of it."""

    @property
    def is_mark(self) -> bool:
        return name_of(self.element) == "p"


class Passage:
    def __init__(self, paragraphs: list[Element]) -> None:
        self.paragraphs = paragraphs
        self.text = "".join(f"{''.join(map(run_text, runs(paragraph)))}\n" for paragraph in paragraphs)
        self.copies: list[Passage] = []
        """The same text box as it is stored for older versions of Word."""
        self._pieces = list(self._survey())

    def cut(self, offsets: Iterable[int], reviser: Reviser) -> None:
        """Split runs so that each of these offsets falls between two."""
        wanted = sorted(set(offsets))
        for piece in self._pieces:
            within = wanted[bisect_left(wanted, piece.start) : bisect_right(wanted, piece.end)]
            if within and not piece.is_mark:
                _split(piece.element, [offset - piece.start for offset in reversed(within)], reviser)
        self._pieces = list(self._survey())

    def between(self, start: int, end: int) -> list[Piece]:
        """The pieces that have some text in this span."""
        first = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        return self._pieces[first : bisect_left(self._pieces, end, key=lambda piece: piece.start)]

    def at(self, offset: int) -> Piece:
        return self.between(offset, offset + 1)[0]

    def paragraph_at(self, offset: int) -> Element:
        return self.paragraphs[self.text.count("\n", 0, offset)]

    def _survey(self) -> Iterator[Piece]:
        offset = 0
        for paragraph in self.paragraphs:
            in_field = {run: field[0] for field in fields(paragraph) for run in field}
            for run in runs(paragraph):
                if length := len(run_text(run)):
                    link = next(ancestors(run, "hyperlink", "fldSimple"), in_field.get(run))
                    yield Piece(offset, offset + length, run, link)
                    offset += length
            yield Piece(offset, offset + 1, paragraph)
            offset += 1


def passages(root: Element) -> list[Passage]:
    """In reading order, except that a text box follows the passage in which it is anchored."""
    groups: list[list[Element]] = []
    group_of: dict[Element | None, list[Element]] = {}
    for paragraph in descendants(root, "p"):
        group = group_of.get(neighbour(paragraph, preceding=True))
        if group is None:
            groups.append(group := [])
        group.append(paragraph)
        group_of[paragraph] = group
    found: list[Passage] = []
    for passage in map(Passage, groups):
        original = _original(passage, found)
        (found if original is None else original.copies).append(passage)
    return found


def neighbour(paragraph: Element, *, preceding: bool = False) -> Element | None:
    """The next or the previous block of content."""
    blocks = paragraph.itersiblings(preceding=preceding)
    return next((block for block in blocks if name_of(block) in ("p", "tbl", "sdt", "customXml", "altChunk")), None)


def fields(paragraph: Element) -> Iterator[list[Element]]:
    """The runs of each field that begins and ends in this paragraph, inner fields first."""
    all_runs, opened = runs(paragraph), []
    for index, run in enumerate(all_runs):
        for boundary in run.iterchildren("{*}fldChar"):
            if get(boundary, "fldCharType") == "begin":
                opened.append(index)
            elif get(boundary, "fldCharType") == "end" and opened:
                yield all_runs[opened.pop() : index + 1]


def _original(passage: Passage, found: list[Passage]) -> Passage | None:
    for fallback in passage.paragraphs[0].iterancestors("{*}Fallback"):
        for other in found:
            if (
                other.text == passage.text
                and not other.copies
                and parent_of(fallback) in other.paragraphs[0].iterancestors()
            ):
                return other
    return None


def _split(run: Element, offsets: list[int], reviser: Reviser) -> None:
    """Give each child of the run a run of its own, and cut its text at the offsets, which descend."""
    end = len(run_text(run))
    for node in reversed(content(run)):
        text = text_of(node)
        start = end - len(text)
        for offset in (offset - start for offset in offsets if start < offset < end):
            rest = node.makeelement(node.tag)
            node.text, rest.text = text[:offset], text[offset:]
            text = text[:offset]
            keep_spaces(node)
            keep_spaces(rest)
            run.addnext(reviser.twin(run, [rest]))
        if node.getprevious() is not child(run, "rPr"):
            run.addnext(reviser.twin(run, [node]))
        end = start
