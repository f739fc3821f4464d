"""Write laid-out tables with XlsxWriter. Each cell goes through the method for its type, so no text is interpreted."""

import io
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, time
from itertools import product
from typing import Any

import xlsxwriter

from deskhand.core.errors import DeskhandError
from deskhand.documents.charts import DEEP, GRID, PALETTE
from deskhand.documents.office.addresses import Area, address_at
from deskhand.documents.tables import Value
from deskhand.documents.workbooks import looks
from deskhand.documents.workbooks.cells import Place, Table
from deskhand.documents.workbooks.native_charts import SIZE, native_chart

Look = Mapping[str, object]

_HEADER: Look = {"bold": True, "font_color": "#FFFFFF", "bg_color": DEEP, "text_wrap": True}
_BODY: Look = {"bottom": 1, "bottom_color": GRID}
_TOTALS: Look = {"bold": True, "top": 1, "top_color": PALETTE[0], "bg_color": "#EEF3F9"}
_ROW_POINTS = 15
_FILTERED_FROM_ROWS = 10
_PORTRAIT_DIGITS = 95
_A4 = 9
_MOST_STYLED = 500_000


def write(tables: Sequence[Table]) -> bytes:
    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True, "remove_timezone": True})
    for table in tables:
        try:
            _SheetWriter(book, table).write()
        except DeskhandError as error:
            raise DeskhandError(f"Sheet {table.sheet.name!r}: {error}") from None
    book.close()
    return output.getvalue()


class _SheetWriter:
    def __init__(self, book: xlsxwriter.Workbook, table: Table) -> None:
        self._book = book
        self._table = table
        self._columns = table.sheet.columns
        self._sheet = book.add_worksheet(table.sheet.name)
        self._known: dict[tuple[object, ...], Any] = {}
        self._styled = _styles(table)
        contents = [table.column_values(n) for n in range(len(self._columns))]
        self._formats = [
            c.format or looks.number_format(c.name, v) for c, v in zip(self._columns, contents, strict=True)
        ]
        self._is_numeric = [sum(map(looks.is_number, values)) * 2 > len(values) for values in contents]
        self._is_filtered = table.last_row >= _FILTERED_FROM_ROWS
        self._last_row = table.last_row + table.has_totals
        grid = product(range(self._last_row + 1), range(len(self._columns)))
        self._places = sorted({*grid, *table.formulas, *self._styled})

    def write(self) -> None:
        widths = self._widths()
        for column, width in widths.items():
            self._sheet.set_column(column, column, width)
        for place in self._places:
            self._cell(place)
        heights = [
            looks.row_height([(self._table.values.get((row, n)), widths[n]) for n in range(len(self._columns))])
            for row in range(self._last_row + 1)
        ]
        heights[0] += 5
        for row, height in enumerate(heights):
            self._sheet.set_row(row, height)
        self._fills()
        self._view(sum(widths.values()))
        self._charts(widths)

    def _number_format(self, place: Place) -> str:
        if given := self._styled.get(place, {}).get("num_format"):
            return str(given)
        row, column = place
        value = self._table.values.get(place)
        if column >= len(self._columns):
            return looks.number_format("", [value])
        about, shared = self._columns[column], self._formats[column]
        if row == 0 or (row > self._table.last_row and about.total == "count"):
            return "General"
        is_misfit = isinstance(value, date | time) != ("y" in shared or "h" in shared) and not isinstance(value, str)
        if not about.format and value is not None and (is_misfit or row > self._table.last_row):
            return shared if "." in shared and not is_misfit else looks.number_format(about.name, [value])
        return shared

    def _widths(self) -> dict[int, float]:
        needed: dict[int, float] = defaultdict(float)
        for place, value in self._table.values.items():
            row, column = place
            width = looks.shown_width(value, self._number_format(place))
            needed[column] = max(needed[column], min(width, 24) + 2 * self._is_filtered if row == 0 else width)
        widths = {column: min(max(width * 1.1 + 3, 10), looks.WIDEST) for column, width in needed.items()}
        return widths | {n: column.width or widths.get(n, 12) for n, column in enumerate(self._columns)}

    def _cell(self, place: Place) -> None:
        row, column = place
        value = self._table.values.get(place)
        look: dict[str, object] = {"num_format": self._number_format(place), "valign": "vcenter"}
        is_inside = row <= self._last_row and column < len(self._columns)
        if looks.is_number(value) or (is_inside and self._is_numeric[column]):
            look |= {"align": "right", "indent": 2 * (row == 0 and self._is_filtered)}  # Clear of the filter's button.
        else:
            look |= {"align": "left", "indent": 1}
        if is_inside:
            look |= _HEADER if row == 0 else _BODY if row <= self._table.last_row else _TOTALS
            look["text_wrap"] = isinstance(value, str)
        look |= self._styled.get(place, {})
        if formula := self._table.formulas.get(place):
            # A formula in a cell formatted as text turns into text when someone edits it.
            look["num_format"] = "General" if look["num_format"] == "@" else look["num_format"]
            result = value if isinstance(value, str | int | float) else 0
            text = f"{{={formula.text}}}" if formula.is_array else f"={formula.text}"
            self._sheet.write_formula(row, column, text, self._format(look), result)
        else:
            self._value(place, value, look)

    def _value(self, place: Place, value: Value, look: Look) -> None:
        match value:
            case None:
                self._sheet.write_blank(*place, None, self._format(look))
            case str():
                # The prefix keeps it text when someone edits the cell.
                self._text(place, value, self._format({**look, "quote_prefix": value.startswith(tuple("=+-@"))}))
            case bool():
                self._sheet.write_boolean(*place, value, self._format(look))
            case date() | time():
                self._sheet.write_datetime(*place, value, self._format(look))
            case _:
                self._sheet.write_number(*place, value, self._format(look))

    def _text(self, place: Place, text: str, cell_format: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would write it out as markup.
            self._sheet.write_rich_string(*place, text[0], text[1], text[2:], cell_format)
        else:
            self._sheet.write_string(*place, text, cell_format)

    def _format(self, look: Look) -> Any:
        key = tuple(look.items())
        if key not in self._known:
            self._known[key] = self._book.add_format(look)
        return self._known[key]

    def _fills(self) -> None:
        """As rules, so that a cell changes colour with its value."""
        for n, column in enumerate(self._columns):
            cell = address_at(1, n)
            for match, colour in column.fills.items():
                if comparison := re.fullmatch(r"\s*(<=|>=|<>|<|>|=)?\s*(-?\d+(?:\.\d+)?%?)\s*", match):
                    test = f"=AND(ISNUMBER({cell}),{cell}{comparison[1] or '='}{comparison[2]})"
                else:
                    test = f'={cell}&""="' + match.replace('"', '""') + '"'
                rule = {"type": "formula", "criteria": test, "format": self._book.add_format(looks.fill(colour))}
                self._sheet.conditional_format(1, n, max(self._table.last_row, 1), n, rule)

    def _view(self, width: float) -> None:
        sheet = self._sheet
        sheet.freeze_panes(1, 0)
        sheet.hide_gridlines(2)
        if self._is_filtered:
            sheet.autofilter(0, 0, self._table.last_row, len(self._columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": f"A1:{address_at(self._last_row, len(self._columns))}"})
        sheet.set_paper(_A4)
        if width > _PORTRAIT_DIGITS or self._table.sheet.charts:
            sheet.set_landscape()
        sheet.fit_to_pages(math.ceil(width / (3 * _PORTRAIT_DIGITS)), 0)
        sheet.repeat_rows(0)
        sheet.set_footer("&R&P / &N")

    def _charts(self, widths: Mapping[int, float]) -> None:
        """Below a short table, or beside a long one."""
        bottom = max(row for row, _ in self._places)
        row, column = (bottom + 2, 0) if bottom < 8 else (1, max(widths) + 2)
        for wanted in self._table.sheet.charts:
            self._sheet.insert_chart(row, column, native_chart(self._book, self._table, wanted, self._formats))
            row += math.ceil(SIZE["height"] * 0.75 / _ROW_POINTS) + 1


def _styles(table: Table) -> dict[Place, dict[str, object]]:
    styled: dict[Place, dict[str, object]] = {}
    for style in table.sheet.styles:
        area = Area.parse(style.range)
        if area.size > _MOST_STYLED:
            raise DeskhandError(f"{style.range} is over {_MOST_STYLED:,} cells. Give its columns a format instead.")
        look = {"num_format": style.format, "bold": style.bold} | (looks.fill(style.fill) if style.fill else {})
        for place in ((cell.row - 1, cell.column - 1) for cell in area.cells()):
            ink = {"font_color": "#000000"} if style.fill and place[0] == 0 else {}
            styled.setdefault(place, {}).update(ink | {name: value for name, value in look.items() if value})
    return styled
