"""Find the table in a grid: its header, and which rows are data. Every row with text that is left out is told of."""

import math
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest

from deskhand.core.errors import DeskhandError
from deskhand.documents.tables.grids import Grid, Row
from deskhand.documents.tables.sources import Options
from deskhand.documents.tables.spellings import as_date, as_number, is_missing

_HEAD_ROWS = 60
_TAIL_ROWS = 12
_GROUP_ROWS = 5000
TOTAL_WORD = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|[合总總小共]\s*[计計]|[总總]和|汇总"
_TOTAL = re.compile(rf"\s*(?:{TOTAL_WORD})\s*[:：]?\s*", re.IGNORECASE)
_MENTIONS_TOTAL = re.compile(r"otal|OTAL|[Ss]um|SUM|esamt|[计計]|[总總]和|汇总")
_FOOTNOTE = re.compile(r"[#*`]|(?:sources?|notes?|注|备注|说明|(?:数据)?来源|制表人?)\s*[:：]", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")

_TITLE = "Left out above the header (skip=N sets where the table starts)"
_TOTALS = "Left out as totals (keep_totals=true keeps them)"
_DOUBTFUL = "Kept, but may be totals that a sum would count twice"
_RAGGED = "Left out for having more cells than the header"


class Layout:
    def __init__(self, grid: Grid, options: Options) -> None:
        self._options = options
        self._remarks: dict[str, list[Row]] = {}
        rows = (row for row in grid.rows if row[0] > (options.skip or 0) and "".join(row[1]).strip())
        head = [(n, [cell.strip() for cell in cells]) for n, cells in islice(rows, _HEAD_ROWS)]
        if not head:
            raise DeskhandError("It is empty.")
        is_placed = options.skip is not None or options.range is not None or options.header is False
        top = 0 if is_placed else _top(head)
        above, head = head[:top], head[top:]
        self.has_header = _is_header(head) if options.header is None else options.header
        self.header = head[0][1] if self.has_header else []
        self.names = self.header or [""] * max(len(cells) for _, cells in head)
        """One for each column of the grid. Some may be empty, or alike."""
        if self.has_header:
            self._read_header(above, head)
        self._remarks[_TITLE] = above
        self.first_line = head[0][0] if head else None
        """The number of the first row of data."""
        self._rest = chain(head, rows)

    def _read_header(self, above: list[Row], head: list[Row]) -> None:
        """Take the header's rows off `head`. Group names over it name the columns that it leaves blank or alike."""
        number, _ = head.pop(0)
        if above and above[-1][0] == number - 1 and _filled(above[-1][1]) > 1:
            self.names = _joined(above[-1][1], self.header)
            if self.names != self.header:
                above.pop()
        if len(head) > 1 and _is_units(head[0][1], [cells for _, cells in head[1:]]):
            self._remarks["Left out as units"] = [head.pop(0)]

    def rows(self) -> Iterator[Row]:
        """The data, each row as wide as `names`."""
        group: deque[list[str]] = deque(maxlen=_GROUP_ROWS)
        for row, is_last in self._body():
            cells = row[1]
            label = cells[0] or next(filter(None, cells))
            if cells == self.header:
                self._remark("Left out as repeats of the header", row)
            elif (is_last or _MENTIONS_TOTAL.search(label)) and self._is_total(row, label, group, is_last):
                self._remark(_TOTALS, row)
                group.clear()
            else:
                group.append(cells)
                yield row

    def notes(self) -> list[str]:
        """Complete once the rows have been read."""
        notes = [f"{remark}: {_quote(rows)}." for remark, rows in self._remarks.items() if rows]
        if not self.has_header and self._options.header is None:
            notes.append("The first row looks like data, so columns are numbered. If it is a header: header=true.")
        return notes

    def _remark(self, remark: str, row: Row) -> None:
        self._remarks.setdefault(remark, []).append(row)

    def _body(self) -> Iterator[tuple[Row, bool]]:
        """The rows above any footnotes, each with whether it is the last."""
        tail: deque[Row] = deque()
        width = len(self.names)
        for row in self._rest:
            if len(row[1]) == width or self._fit(row):
                tail.append(row)
                if len(tail) > _TAIL_ROWS:
                    yield tail.popleft(), False
        rows = list(tail)
        end = _end(rows) if _filled(self.names) > 1 else len(rows)
        self._remarks["Left out below the table"] = rows[end:]
        for n, row in enumerate(rows[:end], 1):
            yield row, n == end

    def _fit(self, row: Row) -> bool:
        number, cells = row
        width = len(self.names)
        if not "".join(cells[width:]).strip():
            cells[:] = cells[:width] + [""] * (width - len(cells))
            return True
        if not self._options.ignore_errors:
            raise DeskhandError(
                f"Line {number} has {len(cells)} cells where the table has {width}: {_quote([row])}. A separator in "
                "it may lack quotes. Mend the file, or use read_csv(…) with ignore_errors=true, delim= or skip=."
            )
        self._remark(_RAGGED, row)
        return False

    def _is_total(self, row: Row, label: str, group: Sequence[list[str]], is_last: bool) -> bool:
        """A company may be called Total, so the word alone is not enough."""
        cells = [cell.strip() for cell in row[1]]
        words = [cell for cell in cells if cell and not as_number(cell) and not is_missing(cell)]
        if self._options.keep_totals or len(words) > 1:
            return False
        is_sparse = bool(group) and _filled(cells) < min(map(_filled, islice(reversed(group), 5)))
        if not words:
            return is_last and is_sparse and not cells[0] and len(group) > 1 and _adds_up(cells, group)
        if not _TOTAL.fullmatch(label):
            is_named = re.search(rf"(?<![a-z])(?:{TOTAL_WORD})(?![a-z])", label, re.IGNORECASE)
            if not is_named:
                return False
            if (len(group) > 1 or is_sparse) and _adds_up(cells, group):
                return True
        elif (is_last and (group or _TOTALS in self._remarks)) or is_sparse or _adds_up(cells, group):
            return True
        self._remark(_DOUBTFUL, row)
        return False


def _filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _is_value(cell: str) -> bool:
    return bool(cell.isdigit() or as_number(cell) or as_date(cell))


def _is_labels(cells: list[str]) -> bool:
    return not any(_is_value(cell) and not _YEAR.fullmatch(cell) for cell in cells)


def _top(head: list[Row]) -> int:
    """Where the table starts: at the first row that is about as full as the rest, or a fuller row of names below it."""
    counts = [0 if cells[0].startswith(("# ", "```")) and _filled(cells) < 2 else _filled(cells) for _, cells in head]
    usual = max(Counter(counts).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    top = next(n for n, count in enumerate(counts) if count >= min(usual, max(2, 0.6 * usual)))
    if usual == 1 and len(head) > top + 2 and head[top + 1][0] > head[top][0] + 1 and _is_labels(head[top + 1][1]):
        return top + 1
    for n in range(top + 1, min(top + 12, len(head) - 1)):
        (number, cells), first = head[n], head[top][1]
        gaps = [c for c, (a, b) in enumerate(zip_longest(first, cells)) if b and not a]
        is_fuller = counts[n] > max(counts[top:n]) or n == top + 1
        stands_out = number > head[n - 1][0] + 1 or any(map(_is_value, head[n + 1][1]))
        if gaps not in ([], [0]) and is_fuller and stands_out and _is_labels(cells) and not _is_like(head[n : n + 2]):
            return n
        if counts[n] >= usual:
            break
    return top


def _is_like(rows: list[Row]) -> bool:
    """Whether two rows have years in the same places, as two rows of data would."""
    first, second = ([c for c, cell in enumerate(cells) if _YEAR.fullmatch(cell)] for _, cells in rows)
    return bool(first) and first == second


def _is_header(head: list[Row]) -> bool:
    """Years, dates and the numbers 1, 2, 3… can name columns, unless the column goes on in the same way."""
    first, values = head[0][1], [cell for cell in head[0][1] if _is_value(cell)]
    is_counting = len(values) > 2 and all(v.isdecimal() for v in values) and len(values) < len(first)
    if is_counting and all(int(b) == int(a) + 1 for a, b in pairwise(values)):
        return True
    for c, cell in enumerate(first):
        if _is_value(cell):
            kind = _YEAR.fullmatch if _YEAR.fullmatch(cell) else as_date
            below = [cells[c] for _, cells in head[1:] if c < len(cells) and cells[c]]
            if not kind(cell) or (below and all(map(kind, below))):
                return False
    return True


def _joined(groups: list[str], names: list[str]) -> list[str]:
    joined, group = [], ""
    for over, name in zip_longest(groups, names, fillvalue=""):
        group = over or group
        joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or over)
    return joined


def _is_units(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row has only words, and only over columns of numbers."""
    columns = [[row[c] for row in below if c < len(row) and row[c]] for c, cell in enumerate(cells) if cell]
    is_words = not any(re.search(r"\d\d|^\d", cell) for cell in cells) and not all(map(is_missing, filter(None, cells)))
    return len(cells) > 1 and is_words and all(column and all(map(as_number, column)) for column in columns)


def _end(tail: list[Row]) -> int:
    """Where footnotes start: at a ruled line, or at lone cells after an empty row or a word such as "Source:"."""
    end = len(tail)
    for n, (_, cells) in enumerate(tail[1:], 1):
        is_rule = _filled(cells) == 1 and re.match(r"[-=_]{5}", cells[0])
        if is_rule and all(_filled(below) < _filled(tail[n - 1][1]) for _, below in tail[n:]):
            return n
    for n in range(len(tail) - 1, 0, -1):
        number, cells = tail[n]
        text = "".join(cells).strip()
        if _filled(cells) > 1 or _is_value(text):
            break
        if number > tail[n - 1][0] + 1 or _FOOTNOTE.match(text):
            end = n
    return end


def _adds_up(cells: list[str], group: Sequence[list[str]]) -> bool:
    def amount(cell: str, mark: str) -> float:
        number = as_number(cell.strip())
        return float(number.plain.get(mark, "nan")) if number else 0

    return any(
        math.isclose(total, sum(amount(row[c], mark) for row in group), rel_tol=1e-6)
        for c, cell in enumerate(cells)
        for mark in ".,"
        if (total := amount(cell, mark))
    )


def _quote(rows: list[Row]) -> str:
    quoted = [f"row {number} {' | '.join(filter(None, cells))[:100]!r}" for number, cells in rows[:4]]
    return ", ".join(quoted) + (f" and {len(rows) - 4:,} more" if len(rows) > 4 else "")
