"""Tables on a PDF page. A PDF has only words at positions; without the columns, a debit reads like a credit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from deskhand.documents.reading import notation

_GAP_IN_LINE_HEIGHTS = 0.8  # Wider than the spaces of justified text.
_MIN_COLUMNS = 3  # Two could be a numbered list, or prose in two columns.
_MAX_WRAPPED_LINES = 3


class _Phrase(NamedTuple):
    left: float
    right: float
    text: str


_Line = list[_Phrase]


def lines(page: pdfium.PdfTextPage) -> Iterator[str]:
    """The page's lines in the order they were drawn, as a table wherever their phrases stand in columns."""
    text = page.get_text_range()
    pending: list[_Line] = []
    offset = 0
    for source in text.split("\r\n"):
        line = _phrases(page, source, offset)
        offset += _units(source) + 2
        if len(line) > 1 or _continues(pending, line):
            pending.append(line)
        else:
            yield from _written(pending)
            yield source
            pending = []
    yield from _written(pending)


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _phrases(page: pdfium.PdfTextPage, line: str, offset: int) -> _Line:
    def box(index: int) -> raw.FS_RECTF:
        found = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(page, raw.FPDFText_GetCharIndexFromTextIndex(page, offset + index), found)
        return found

    phrases: _Line = []
    for word in re.finditer(r"\S+", line):
        start = _units(line[: word.start()])
        first, last = box(start), box(start + _units(word[0]) - 1)
        if phrases and first.left - phrases[-1].right <= (first.top - first.bottom) * _GAP_IN_LINE_HEIGHTS:
            phrases[-1] = _Phrase(phrases[-1].left, max(last.right, phrases[-1].right), f"{phrases[-1].text} {word[0]}")
        else:
            phrases.append(_Phrase(first.left, last.right, word[0]))
    return phrases


def _continues(table: list[_Line], line: _Line) -> bool:
    """Whether a lone phrase is a cell's wrapped text: it follows closely, and bridges no two columns."""
    if not line or all(len(each) == 1 for each in table[-_MAX_WRAPPED_LINES:]):
        return False
    return len(_columns([*table, line])) == len(_columns(table))


def _columns(table: list[_Line]) -> list[float]:
    """The right edge of each band that the phrases leave no gap in."""
    edges: list[float] = []
    for phrase in sorted(phrase for line in table for phrase in line):
        if edges and phrase.left <= edges[-1]:
            edges[-1] = max(edges[-1], phrase.right)
        else:
            edges.append(phrase.right)
    return edges


def _written(block: list[_Line]) -> Iterator[str]:
    end = max((index + 1 for index, line in enumerate(block) if len(line) > 1), default=0)
    edges = _columns(block[:end])
    if end < 2 or len(edges) < _MIN_COLUMNS:
        end = 0
    yield from notation.table(_cells(line, edges) for line in block[:end])
    yield from (" ".join(phrase.text for phrase in line) for line in block[end:])


def _cells(line: _Line, edges: list[float]) -> list[list[str]]:
    cells: list[list[str]] = [[] for _ in edges]
    for phrase in line:
        cells[min(sum(edge < phrase.left for edge in edges), len(edges) - 1)].append(phrase.text)
    return [[" ".join(texts)] for texts in cells]
