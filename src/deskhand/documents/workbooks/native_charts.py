"""Charts that Excel draws from a sheet's own cells, so that they follow its edits."""

import re
from itertools import cycle
from typing import Any

import xlsxwriter

from deskhand.core.errors import DeskhandError
from deskhand.documents.charts import GRID, INK, MUTED, PALETTE
from deskhand.documents.workbooks.cells import Table
from deskhand.documents.workbooks.looks import is_number
from deskhand.documents.workbooks.outline import SheetChart

SIZE = {"width": 640, "height": 360}
_FONT = {"size": 10, "color": MUTED}


def native_chart(book: xlsxwriter.Workbook, table: Table, wanted: SheetChart, formats: list[str]) -> Any:
    across, columns = _columns(table, wanted)
    is_stacked = wanted.stacked and wanted.kind in ("column", "bar", "area", "line")
    chart = book.add_chart({"type": wanted.kind} | ({"subtype": "stacked"} if is_stacked else {}))
    name, last = table.sheet.name, table.last_row
    for column, colour in zip(columns, cycle(PALETTE)):
        series = {"name": [name, 0, column], "categories": [name, 1, across, last, across]}
        series["values"] = [name, 1, column, last, column]
        is_labelled = wanted.kind in ("column", "bar") and not is_stacked and last * len(columns) <= 10
        labels = {"data_labels": {"value": True, "num_format": formats[column], "font": {"size": 9, "color": INK}}}
        chart.add_series(series | _paint(wanted, colour, last) | (labels if is_labelled else {}))
    title = wanted.title or ", ".join(table.sheet.columns[column].name for column in columns)
    # XlsxWriter takes a title that looks like Sheet!A1 for a reference, unless something follows it.
    chart.set_title({"name": title + "\u200b" * ("!" in title), "name_font": {"size": 13, "color": INK}})
    has_legend = wanted.kind == "pie" or len(columns) > 1
    chart.set_legend({"position": "right" if wanted.kind == "pie" else "bottom", "font": _FONT, "none": not has_legend})
    chart.set_chartarea({"border": {"color": GRID}})
    chart.set_size(SIZE)
    if wanted.kind != "pie":
        is_large = any(isinstance(value, int | float) and abs(value) > 50 for value in table.column_values(columns[0]))
        _axes(
            chart,
            wanted,
            formats[across],
            re.sub(r"\.0+", "", formats[columns[0]]) if is_large else formats[columns[0]],
        )
    return chart


def _columns(table: Table, wanted: SheetChart) -> tuple[int, list[int]]:
    """The column of labels, and the columns of numbers."""
    names = [column.name for column in table.sheet.columns]
    if unknown := [name for name in (wanted.x, *wanted.y) if name is not None and name not in names]:
        raise DeskhandError(f"A chart names the column {unknown[0]!r}. The columns are {', '.join(names)}.")
    across = 0 if wanted.x is None else names.index(wanted.x)
    calculated = {column for _, column in table.formulas if not table.column_values(column)}
    numeric = [n for n in range(len(names)) if n in calculated or any(map(is_number, table.column_values(n)))]
    columns = [names.index(name) for name in wanted.y] or [n for n in numeric if n != across]
    if not table.last_row or not columns or not set(columns) <= set(numeric):
        raise DeskhandError("A chart's y must name columns that hold numbers, given as numbers and not as text.")
    return across, columns[:1] if wanted.kind == "pie" else columns


def _paint(wanted: SheetChart, colour: str, points: int) -> dict[str, object]:
    marker = {"type": "circle", "size": 6, "fill": {"color": colour}, "border": {"color": colour}}
    match wanted.kind:
        case "pie":
            return {
                "points": [{"fill": {"color": c}, "border": {"color": "#FFFFFF"}} for c in (PALETTE * 6)[:points]],
                "data_labels": {"percentage": True, "position": "outside_end", "num_format": "0%", "font": _FONT},
            }
        case "line":
            return {"line": {"color": colour, "width": 2.25}, "marker": marker if points <= 24 else {"type": "none"}}
        case "scatter":
            return {"marker": marker}
        case "area":
            return {"fill": {"color": colour, "transparency": 0 if wanted.stacked else 40}}
        case _:
            return {"fill": {"color": colour}, "gap": 60}


def _axes(chart: Any, wanted: SheetChart, label_format: str, value_format: str) -> None:
    labels = {"num_font": _FONT, "num_format": label_format, "line": {"color": GRID}, "label_position": "low"}
    values = {"num_font": _FONT, "num_format": value_format, "line": {"none": True}}
    values["major_gridlines"] = {"visible": True, "line": {"color": GRID}}
    if wanted.kind == "bar":
        chart.set_y_axis(labels | {"reverse": True})
        chart.set_x_axis(values | {"label_position": "high"})
    else:
        chart.set_x_axis(labels)
        chart.set_y_axis(values)
