"""Cells and ranges in A1 notation."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from deskhand.core.errors import DeskhandError

_CELL = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


@cache
def column_letters(column: int) -> str:
    """Counting from 0."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def address_at(row: int, column: int) -> str:
    """Both count from 0."""
    return f"{column_letters(column)}{row + 1}"


class Address(NamedTuple):
    """Both count from 1, as in the file."""

    row: int
    column: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        found = _CELL.fullmatch(text.strip().upper())
        if found is None:
            raise DeskhandError(f"“{text}” is not a cell's address. Write it like B7.")
        column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(found[1])))
        return cls(0, 0).moved(int(found[2]), column)

    def moved(self, rows: int, columns: int = 0) -> "Address":
        moved = Address(self.row + rows, self.column + columns)
        if not (1 <= moved.row <= _LAST_ROW and 1 <= moved.column <= _LAST_COLUMN):
            raise DeskhandError(f"{moved} is outside a sheet, which goes from A1 to XFD{_LAST_ROW}.")
        return moved

    @property
    def letters(self) -> str:
        return column_letters(self.column - 1)

    def __str__(self) -> str:
        return f"{self.letters}{self.row}"


class Area(NamedTuple):
    first: Address
    last: Address

    @classmethod
    def parse(cls, text: str) -> "Area":
        first, _, last = text.partition(":")
        return cls.around(Address.parse(first), Address.parse(last or first))

    @classmethod
    def around(cls, *cells: Address) -> "Area":
        rows, columns = zip(*cells, strict=True)
        return cls(Address(min(rows), min(columns)), Address(max(rows), max(columns)))

    @property
    def size(self) -> int:
        return (self.last.row - self.first.row + 1) * (self.last.column - self.first.column + 1)

    def holds(self, cell: Address) -> bool:
        return self.first.row <= cell.row <= self.last.row and self.first.column <= cell.column <= self.last.column

    def cells(self) -> Iterator[Address]:
        for row in range(self.first.row, self.last.row + 1):
            for column in range(self.first.column, self.last.column + 1):
                yield Address(row, column)

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}:{self.last}"
