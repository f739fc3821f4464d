"""Fits a slide's content into layouts: type shrinks while it stays readable, then the rest goes on another slide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from deskhand.documents.writing import tree
from deskhand.documents.writing.slides.layouts import Frame, Layout, Layouts
from deskhand.documents.writing.slides.pieces import (
    CODE_PADDING,
    CodeLine,
    Figures,
    Piece,
    Prose,
    Row,
    halved,
    height_of,
    pieces_of,
)
from deskhand.documents.writing.tree import Block

_SMALLEST = 16  # Points, for the first level of body text.
_GAP = 18


@dataclass(frozen=True)
class Placed:
    """Pieces of one kind, which make one shape."""

    pieces: Sequence[Piece]
    frame: Frame
    scale: float
    air: float = 0
    """Points of room to spare, to add to each paragraph or row."""


@dataclass(frozen=True)
class Page:
    layout: Layout
    content: Sequence[Placed]
    overflows: bool = False


def arrange(blocks: list[Block], layouts: Layouts, reserved: float) -> list[Page]:
    """`reserved` points are kept free at the foot."""
    body, left, right = (
        replace(frame, box=replace(frame.box, height=frame.box.height - reserved))
        for frame in (layouts.content.bodies[0], *layouts.columns.bodies)
    )
    if page := _beside_figure(blocks, layouts.columns, left, right) or _compared(blocks, layouts.columns, left, right):
        return [page]
    if content := _fitted(blocks, body):
        return [Page(layouts.content, [_aired(content[0], body)] if len(content) == 1 else content)]
    smaller = _continued(blocks, layouts.content, body, _scales(body)[2 * len(_scales(body)) // 3])
    # Type stays at its full size unless shrinking saves a slide.
    return min(_continued(blocks, layouts.content, body, 1), smaller, key=len) if len(smaller) <= 4 else smaller


def _aired(placed: Placed, body: Frame) -> Placed:
    """A short list or table that has the slide to itself spreads out, so that it does not huddle at the top."""
    spare = body.box.height * 0.8 - _height(placed.pieces, body, placed.scale)
    return replace(placed, air=min(max(spare, 0) // (len(placed.pieces) + 1), _GAP))


def _continued(blocks: list[Block], layout: Layout, body: Frame, scale: float) -> list[Page]:
    pieces = [part for piece in pieces_of(blocks, body, scale) for part in _cut_to_fit(piece, body, scale)]
    return [
        Page(layout, _stacked(part, body, scale), _height(part, body, scale) > body.box.height)
        for part in _evenly(pieces, body, scale)
    ]


def shrunk(text: Sequence[Prose], frame: Frame, smallest: float) -> tuple[Placed, bool]:
    """Text that cannot be continued, such as a title, and whether it fits."""
    for scale in _scales(frame, smallest):
        if fits := _height(text, frame, scale) - frame.levels[0].gap <= frame.box.height:
            break
    return Placed(text, frame, scale), fits


def _scales(frame: Frame, smallest: float = _SMALLEST) -> list[float]:
    size = frame.levels[0].size
    return [1, *(smaller / size for smaller in range(int(size) - 1, int(smallest) - 1, -1))]


def _fitted(blocks: list[Block], frame: Frame, scales: Sequence[float] = ()) -> list[Placed]:
    for scale in scales or _scales(frame):
        pieces = pieces_of(blocks, frame, scale)
        if _height(pieces, frame, scale) <= frame.box.height:
            return _stacked(pieces, frame, scale)
    return []


def _beside_figure(blocks: list[Block], layout: Layout, left: Frame, right: Frame) -> Page | None:
    """One figure with more than a line or two about it: the words on the left, the figure on the right."""
    figures: list[Block] = [block for block in blocks if isinstance(block, tree.Figure)]
    words: list[Block] = [block for block in blocks if not isinstance(block, tree.Figure)]
    pieces = pieces_of(words, left, 1)
    is_remark = len(pieces) == 1 and isinstance(pieces[0], Prose) and pieces[0].role != "item"
    if len(figures) != 1 or not pieces or (is_remark and _height(pieces, left, 1) < left.box.height / 3):
        return None
    if any(isinstance(piece, Row) and piece.grid.size < 14 for piece in pieces):
        return None
    span = replace(left.box, width=right.box.left + right.box.width - left.box.left)
    narrow, wide = span.split(0.38)
    if all(isinstance(piece, Prose) for piece in pieces):
        roomy = [scale for scale in _scales(left) if 18 <= round(scale * left.levels[0].size) <= 21]
        if content := _fitted(words, replace(left, box=narrow), roomy):
            return Page(layout, content + _fitted(figures, replace(right, box=wide)))
    content = _fitted(words, left)
    return Page(layout, content + _fitted(figures, right)) if content else None


def _compared(blocks: list[Block], layout: Layout, left: Frame, right: Frame) -> Page | None:
    """Two subheadings, each over its own content, stand side by side."""
    starts = [n for n, block in enumerate(blocks) if isinstance(block, tree.Heading)]
    if len(starts) != 2 or starts[0] != 0 or starts[1] in (1, len(blocks) - 1):
        return None
    if any(isinstance(piece, Row) and piece.grid.size < 14 for piece in pieces_of(blocks, left, 1)):
        return None
    for scale in _scales(left):
        first, second = _fitted(blocks[: starts[1]], left, [scale]), _fitted(blocks[starts[1] :], right, [scale])
        if first and second:
            return Page(layout, first + second)
    return None


def _groups(pieces: Sequence[Piece]) -> list[list[Piece]]:
    def shape(piece: Piece) -> object:
        return piece.grid if isinstance(piece, Row) else id(piece) if isinstance(piece, Figures) else type(piece)

    return [list(group) for _, group in groupby(pieces, shape)]


def _height(pieces: Sequence[Piece], frame: Frame, scale: float) -> float:
    total = 0.0
    for n, group in enumerate(_groups(pieces)):
        total += _GAP * (n > 0) + sum(height_of(piece, frame, scale) for piece in group)
        match group[0]:
            case Row(grid):
                total += grid.height(grid.table.header, bold=True)
            case CodeLine():
                total += 2 * CODE_PADDING
            case Prose():
                total += frame.padding[1]
    return total


def _stacked(pieces: Sequence[Piece], frame: Frame, scale: float) -> list[Placed]:
    """From the top down. Room to spare goes to a figure, or else to closing text."""
    groups = _groups(pieces)
    spare = max(0, frame.box.height - _height(pieces, frame, scale))
    has_figure = any(isinstance(piece, Figures) for piece in pieces)
    owner = next((group for group in groups if isinstance(group[0], Prose)), groups[0] if groups else None)
    placed, top = [], frame.box.top
    for group in groups:
        grows = isinstance(group[0], Figures) if has_figure else group is groups[-1] and isinstance(group[0], Prose)
        box = replace(frame.box, top=top, height=_height(group, frame, scale) + spare * grows)
        placed.append(
            Placed(group, replace(frame, box=box, placeholder=frame.placeholder if group is owner else None), scale)
        )
        top += box.height + _GAP
    return placed


def _cut_to_fit(piece: Piece, frame: Frame, scale: float, cuts: int = 10) -> Iterator[Piece]:
    # Some room is left for a subheading, which stays with the piece after it.
    fits = _height([piece], frame, scale) <= frame.box.height * 0.85
    if fits or not cuts or height_of(piece, frame, scale) < frame.box.height * 0.3 or isinstance(piece, Figures):
        yield piece
    else:
        for half in halved(piece):
            yield from _cut_to_fit(half, frame, scale, cuts - 1)


def _evenly(pieces: list[Piece], frame: Frame, scale: float) -> list[list[Piece]]:
    """As few slides as will do, filled about equally, so that the last does not hold one stray line."""
    best = _filled(pieces, frame, scale, frame.box.height)
    for share in (0.9, 0.8, 0.7, 0.6, 0.55):
        pages = _filled(pieces, frame, scale, frame.box.height * share)
        if len(pages) > len(best):
            break
        best = pages
    return best


def _filled(pieces: list[Piece], frame: Frame, scale: float, room: float) -> list[list[Piece]]:
    pages: list[list[Piece]] = [[]]
    for piece in pieces:
        page = pages[-1]
        if page and _height([*page, piece], frame, scale) > room:
            cut = _cut_before(page, piece)
            cut = cut if _height([*page[cut:], piece], frame, scale) <= frame.box.height else len(page)
            pages[-1:] = [page[:cut], page[cut:]]
        pages[-1].append(piece)
    return pages


def _cut_before(page: list[Piece], following: Piece) -> int:
    """Where to end a full slide: not after a subheading, and not between an item and its sublist."""
    pieces = [*page, following]
    for cut in range(len(page), 0, -1):
        above, below = pieces[cut - 1], pieces[cut]
        if not (isinstance(above, Prose) and above.role == "heading") and not (
            isinstance(below, Prose) and below.depth
        ):
            return cut
    return len(page)
