"""Number the lines of a text, and cut pages from it, in constant memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TextIO

from deskhand.core.errors import DeskhandError

LINE_CHARACTERS = 8_000
PAGE_CHARACTERS = 24_000
_OUTLINE_ENTRIES = 60
_HEADING = re.compile(r"(#{1,6}) +\S")


class Line(NamedTuple):
    text: str
    continues: bool
    """This is a piece of a longer line, and not its last."""


@dataclass
class _Survey:
    lines: int = 0
    headings: list[tuple[int, int, str]] = field(default_factory=list)
    """The level, offset and text of each."""


def split(stream: TextIO) -> Iterator[Line]:
    piece = stream.readline(LINE_CHARACTERS)
    while piece:
        following = stream.readline(LINE_CHARACTERS)
        if following == "\n" and not piece.endswith("\n"):
            piece, following = piece + following, stream.readline(LINE_CHARACTERS)
        yield Line(piece.removesuffix("\n"), bool(following) and not piece.endswith("\n"))
        piece = following


def page(stream: TextIO, offset: int, limit: int, *, outlined: bool, counted: bool) -> str:
    """Lines from `offset` on. Unless `counted`, the stream is read no further than the page's end."""
    if offset < 1 or limit < 1:
        raise DeskhandError("Both offset and limit must be 1 or more. The first line is at offset 1.")
    survey = _Survey()
    lines = _surveyed(split(stream), survey, outlined and offset == 1)
    shown = _fill(islice(lines, offset - 1, None), limit)
    if not shown:
        if offset == 1:
            return "[The file has no text.]"
        raise DeskhandError(f"Offset {offset} is past the end: the last line is {survey.lines}.")
    for _ in lines if counted else ():
        pass
    last = offset + len(shown) - 1
    text = "\n".join(line.text for line in shown)
    wrapped = [str(number) for number, line in enumerate(shown, offset) if line.continues]
    note = (
        f" No line break follows {', '.join(wrapped)} in the file: a long line is cut into pieces." if wrapped else ""
    )
    if last == survey.lines:
        return text if offset == 1 and not note else f"{text}\n[Lines {offset}-{last}, the end of the file.{note}]"
    total = f" of {survey.lines}" if counted else ""
    return f"{_outline(survey)}{text}\n[Lines {offset}-{last}{total}.{note} To go on, read with offset={last + 1}.]"


def _surveyed(lines: Iterator[Line], survey: _Survey, outlined: bool) -> Iterator[Line]:
    fenced = False
    for line in lines:
        survey.lines += 1
        if outlined:
            fenced ^= line.text.startswith("```")
            if not fenced and (heading := _HEADING.match(line.text)):
                survey.headings.append((len(heading[1]), survey.lines, line.text[:70]))
        yield line


def _fill(lines: Iterator[Line], limit: int) -> list[Line]:
    """Takes one line more than it returns, if there is one, which is how the survey learns that more follows."""
    shown: list[Line] = []
    size = 0
    for line in lines:
        size += len(line.text) + 1
        if len(shown) == limit or size > PAGE_CHARACTERS:
            break
        shown.append(line)
    return shown


def _outline(survey: _Survey) -> str:
    """The whole document's headings: fewer levels if there are many, then evenly spaced ones."""
    headings = survey.headings
    if len(headings) < 2:
        return ""
    while len(headings) > _OUTLINE_ENTRIES:
        deepest = max(level for level, _, _ in headings)
        higher = [heading for heading in headings if heading[0] < deepest]
        if len(higher) < _OUTLINE_ENTRIES // 10:
            break
        headings = higher
    headings = headings[:: -(-len(headings) // _OUTLINE_ENTRIES)]
    part = "" if len(headings) == len(survey.headings) else f" ({len(headings)} of {len(survey.headings)} headings)"
    entries = "".join(f"{offset}: {text}\n" for _, offset, text in headings)
    return f"[Outline{part}, with the offset of each part]\n{entries}[End of outline]\n"
