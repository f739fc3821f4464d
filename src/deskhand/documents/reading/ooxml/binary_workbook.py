"""xlsb files: the parts of an xlsx, with records in place of XML ([MS-XLSB]). Formulas are flagged, not spelled out."""

import io
import struct
from collections.abc import Iterator
from itertools import dropwhile
from typing import IO

from xlrd import error_text_from_code  # type: ignore[import-untyped]
from xlrd.sheet import unpack_RK  # type: ignore[import-untyped]

from deskhand.documents.office.addresses import address_at
from deskhand.documents.office.parts import Part
from deskhand.documents.reading import notation, number_formats, sheets
from deskhand.documents.reading.ooxml import drawings
from deskhand.documents.reading.ooxml.cells import FORMATS
from deskhand.documents.reading.sheets import Cell, Row

_ROW, _SHORT_NUMBER, _ERROR, _BOOLEAN, _NUMBER, _STRING, _SHARED_STRING = 0, 2, 3, 4, 5, 6, 7
_FORMULA_RESULTS = {8: _STRING, 9: _NUMBER, 10: _BOOLEAN, 11: _ERROR}
_STRING_ITEM, _FORMAT, _STYLE, _CELL_STYLES, _SETTINGS, _SHEET = 19, 44, 47, 617, 153, 156
_MERGED, _MARGINS, _AUTHOR, _COMMENT, _COMMENT_TEXT = 176, 479, 632, 635, 637


class _Values:
    def __init__(self, workbook: Part) -> None:
        items = _records(workbook.first("sharedStrings"))
        self._strings = [_string(body[1:]) for kind, body in items if kind == _STRING_ITEM]
        styles = list(_records(workbook.first("styles")))
        codes = FORMATS | {_integer(body[:2]): _string(body[2:]) for kind, body in styles if kind == _FORMAT}
        of_cells = dropwhile(lambda record: record[0] != _CELL_STYLES, styles)
        self._formats = dict(enumerate(codes.get(_integer(body[2:4]), "") for kind, body in of_cells if kind == _STYLE))
        self._date1904 = any(kind == _SETTINGS and body[0] & 1 for kind, body in _records(workbook))

    def text(self, kind: int, body: bytes) -> str:
        stored = body[8:]
        if kind == _STRING:
            return _string(stored)
        if kind == _SHARED_STRING:
            return self._strings[_integer(stored[:4])]
        if kind == _BOOLEAN:
            return "TRUE" if stored[0] else "FALSE"
        if kind == _ERROR:
            return str(error_text_from_code.get(stored[0], "#N/A"))
        number = unpack_RK(stored[:4]) if kind == _SHORT_NUMBER else struct.unpack_from("<d", stored)[0]
        return number_formats.display(number, self._formats.get(_integer(body[4:7]), ""), self._date1904)


def read(main: Part) -> Iterator[str]:
    values = _Values(main)
    for kind, body in _records(main):
        if kind == _SHEET:
            # Early releases of Excel 2007 wrote four more bytes before the part's id and the sheet's name.
            key, name, *_ = _strings(body[8:] if main.by_id(_string(body[8:])) else body[12:])
            yield sheets.title(name, hidden=bool(body[0]))
            if sheet := main.by_id(key):
                yield from _sheet(sheet, values)


def _sheet(sheet: Part, values: _Values) -> Iterator[str]:
    merged: list[str] = []
    margins: list[str] = []

    def rows() -> Iterator[Row]:
        row = Row(0, [])
        for kind, body in _records(sheet):
            if kind == _ROW:
                yield row
                row = Row(_integer(body[:4]) + 1, [])
            elif _SHORT_NUMBER <= (stored := _FORMULA_RESULTS.get(kind, kind)) <= _SHARED_STRING:
                formula = "formula" if kind in _FORMULA_RESULTS else None
                row.cells.append(Cell(_integer(body[:4]), values.text(stored, body), formula))
            elif kind == _MERGED:
                top, bottom, left, right = struct.unpack_from("<4I", body)
                merged.append(f"{address_at(top, left)}:{address_at(bottom, right)}")
            elif kind == _MARGINS:
                for index, text in enumerate(_strings(body[2:])):
                    margins.extend(sheets.printed("Footer" if index % 2 else "Header", text))
        yield row

    yield from sheets.rows(rows())
    yield from sheets.listed("Merged", merged)
    yield from _comments(sheet)
    yield from drawings.on_sheet(sheet)
    yield from margins


def _comments(sheet: Part) -> Iterator[str]:
    authors: dict[int, str] = {}
    author = row = column = 0
    for kind, body in _records(sheet.first("comments")):
        if kind == _AUTHOR:
            authors[len(authors)] = _string(body)
        elif kind == _COMMENT:
            author, row, column = struct.unpack_from("<II4xI", body)
        elif kind == _COMMENT_TEXT:
            text = notation.one_line([_string(body[1:])])
            yield from notation.comment(authors.get(author), [text], on=address_at(row, column))


def _records(part: Part | None) -> Iterator[tuple[int, bytes]]:
    if part:
        with part.archive.open(part.name) as stream:
            while (kind := _varying_integer(stream)) is not None:
                yield kind, stream.read(_varying_integer(stream) or 0)


def _varying_integer(stream: IO[bytes]) -> int | None:
    """Seven bits to a byte, the lowest first; the eighth says that more follow."""
    number = shift = 0
    while shift < 28 and (byte := stream.read(1)):
        number |= (byte[0] & 0x7F) << shift
        shift += 7
        if byte[0] < 0x80:
            return number
    return None


def _integer(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _string(body: bytes) -> str:
    return next(_strings(body), "")


def _strings(body: bytes) -> Iterator[str]:
    """Each is a length, -1 if it is absent, and then UTF-16."""
    stream = io.BytesIO(body)
    while size := stream.read(4):
        yield stream.read(2 * max(int.from_bytes(size, "little", signed=True), 0)).decode("utf-16-le", "replace")
