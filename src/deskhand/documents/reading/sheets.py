"""How a sheet is written down, whatever file it came from: a row a line, and each cell under its address."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.documents.office.addresses import column_letters
from deskhand.documents.reading import notation
from deskhand.documents.worker import allow

MAX_CELLS = 500_000
_SECONDS_A_SHEET = 120
_MAX_LISTED = 200
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
_PRINT_FIELDS = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n", "&P": "{page}", "&N": "{pages}", "&D": "{date}"}


class Cell(NamedTuple):
    column: int
    """From 0."""
    text: str
    formula: str | None = None


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    hidden: bool = False


def title(name: str, *, hidden: bool = False) -> str:
    return notation.heading(1, f"Sheet: {name}{' (hidden)' if hidden else ''}")


def rows(source: Iterable[Row]) -> Iterator[str]:
    allow(_SECONDS_A_SHEET)
    count = 0
    for row in source:
        if count >= MAX_CELLS:
            yield f"[Rows from {row.number} on are not shown: over {MAX_CELLS:,} cells. Query the sheet instead.]"
            return
        cells = [_cell(cell, row.number) for cell in row.cells if cell.formula or cell.text.strip()]
        count += len(cells)
        if cells:
            yield " | ".join(cells) + (" [hidden row]" if row.hidden else "")


def listed(label: str, ranges: list[str]) -> list[str]:
    more = f" and {len(ranges) - _MAX_LISTED:,} more" if len(ranges) > _MAX_LISTED else ""
    return notation.aside(label, [", ".join(ranges[:_MAX_LISTED]) + more])


def printed(label: str, coded: str) -> list[str]:
    """A page header or footer, without Excel's codes for fonts and alignment."""
    parts = _PRINT_CODE.sub(lambda code: _PRINT_FIELDS.get(code[0], ""), coded).splitlines()
    return notation.aside(label, [" | ".join(part.strip() for part in parts if part.strip())])


def _cell(cell: Cell, row: int) -> str:
    text = notation.one_line([cell.text])
    if cell.formula:
        text = f"{text} [{' '.join(cell.formula.splitlines())}]".lstrip()
    return f"{column_letters(cell.column)}{row}: {text}"
