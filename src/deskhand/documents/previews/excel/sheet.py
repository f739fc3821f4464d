"""One page of a sheet. Frozen rows are on every page, and hidden rows and columns on none."""

import math
import re
from collections.abc import Iterator

from deskhand.documents.office import markup
from deskhand.documents.office.addresses import Address
from deskhand.documents.office.markup import Element, find, find_all
from deskhand.documents.office.parts import Part
from deskhand.documents.previews.excel import rules
from deskhand.documents.previews.excel.contents import Contents
from deskhand.documents.previews.excel.looks import Look, Looks, measure
from deskhand.documents.previews.excel.rows import Rows
from deskhand.documents.previews.grids import MOST_COLUMNS, rows_a_page
from deskhand.documents.previews.stored_charts import title_of
from deskhand.documents.previews.views import Figure, Line, Merge, SheetCell, SheetView
from deskhand.documents.reading.ooxml.cells import rich_text

_MOST_FROZEN = 5
_MOST_FIGURES = 50
_SAMPLE_ROWS = 20
_ROW_PIXELS = 20
_EMU_A_PIXEL = 9_525
_TRUE = ("1", "true")


class Sheet:
    def __init__(self, workbook: Part, part: Part, data: bytes) -> None:
        self._part = part
        self._rows = Rows(data)
        self._frame = self._rows.frame
        self._contents = Contents(workbook, self._rows)
        self._looks = Looks(workbook)
        self._widths = self._column_widths()
        self._tables = [
            (area, markup.attribute(find(table.root, "tableStyleInfo"), "name") or "")
            for table in part.related("table")
            for area in rules.areas(markup.attribute(table.root, "ref"))
        ]

    def page(self, page: int) -> SheetView:
        figures, notes = list(self._figures())[:_MOST_FIGURES], self._notes()
        total = max([self._rows.last, *(each.row for each in figures), *(at.row for at in notes)])
        size = rows_a_page(max(map(len, self._rows.parse(range(1, _SAMPLE_ROWS)).values()), default=0))
        page = min(page, math.ceil(total / size) or 1)
        frozen = self._frozen_rows()
        numbers = sorted({*range(1, frozen + 1), *range((page - 1) * size + 1, min(page * size, total) + 1)})
        rows = self._rows.parse(numbers)
        found = {at: cell for number, row in rows.items() for at, cell in _placed(row, number)}
        shown = {at: cell for at, cell in found.items() if at.column <= MOST_COLUMNS}
        cells, looks = self._cells(shown, notes, whole=total <= size)
        merges = [area for each in find_all(self._frame, "mergeCells/*") for area in rules.areas(each.get("ref"))]
        merges = [area for area in merges if area.first.row <= page * size and area.last.row >= (page - 1) * size]
        used = [*(cell.column for cell in cells), *(each.column for each in figures), *(m.last.column for m in merges)]
        view = find(self._frame, "sheetViews/sheetView")
        return SheetView(
            page=page,
            page_rows=size,
            total_rows=total,
            rows=[
                Line(number=n, size=measure(markup.attribute(rows.get(n), "ht")) * 4 / 3 or None, frozen=n <= frozen)
                for n in numbers
                if markup.attribute(rows.get(n), "hidden") not in _TRUE
            ],
            columns=[
                Line(number=n, size=width)
                for n, width in enumerate(self._widths[: max(used, default=1)], 1)
                if width > 0
            ],
            more_columns=any(at.column > MOST_COLUMNS and len(cell) for at, cell in found.items()),
            cells=cells,
            looks=looks,
            merges=[Merge(top=top, left=left, bottom=bottom, right=right) for (top, left), (bottom, right) in merges],
            figures=figures,
            gridlines=markup.attribute(view, "showGridLines") not in ("0", "false"),
            right_to_left=markup.attribute(view, "rightToLeft") in _TRUE,
        )

    def _cells(
        self, elements: dict[Address, Element], notes: dict[Address, str], *, whole: bool
    ) -> tuple[list[SheetCell], list[Look]]:
        read = {at: self._contents.read(element, at) for at, element in elements.items()}
        looks = {at: self._look(at, element, read[at][1]) for at, element in elements.items()}
        values = {at: value for at, (_, value) in read.items() if value != ""}
        for at, style in rules.matches(self._frame, values, whole=whole):
            looks[at] |= self._looks.of_rule(style)
        numbered: dict[tuple[tuple[str, str], ...], int] = {(): 0}
        cells = [
            cell.model_copy(
                update={"look": numbered.setdefault(tuple(looks[at].items()), len(numbered)), "note": notes.get(at)}
            )
            for at, (cell, _) in read.items()
        ]
        cells += [SheetCell(row=at.row, column=at.column, note=note) for at, note in notes.items() if at not in read]
        return cells, [dict(look) for look in numbered]

    def _look(self, at: Address, element: Element, value: rules.Stored) -> Look:
        style = element.get("s", "0")
        look: Look = {}
        for area, name in self._tables:
            if area.holds(at):
                look |= self._looks.of_table(name, at.row - area.first.row)
        look |= self._looks.of_cell(style)
        if (
            isinstance(value, float)
            and value < 0
            and re.match(r"(?i)[^;]*;[^;]*\[red]", self._looks.number_format(style))
        ):
            look["color"] = "#ff0000"
        return look

    def _frozen_rows(self) -> int:
        pane = find(self._frame, "sheetViews/sheetView/pane")
        is_frozen = (markup.attribute(pane, "state") or "").startswith("frozen")
        count = int(measure(markup.attribute(pane, "ySplit"))) if is_frozen else 0
        return count if count <= _MOST_FROZEN else 0

    def _column_widths(self) -> list[float]:
        """A width is stored in digits of the usual font, which are 7 pixels wide."""
        usual = measure(markup.attribute(find(self._frame, "sheetFormatPr"), "defaultColWidth")) or 64 / 7
        widths = [usual * 7] * MOST_COLUMNS
        for column in find_all(self._frame, "cols/col"):
            width = 0 if column.get("hidden") in _TRUE else measure(column.get("width", str(usual)))
            first, last = (markup.integer(column.get(end)) for end in ("min", "max"))
            for index in range(max(first - 1, 0), min(last, MOST_COLUMNS)):
                widths[index] = round(min(width, 255) * 7)
        return widths

    def _notes(self) -> dict[Address, str]:
        notes = {
            area.first: rich_text(find(note, "text")).strip()
            for note in find_all(self._part.xml_of("comments"), "commentList/comment")
            for area in rules.areas(note.get("ref"))
        }
        threads: dict[Address, list[str]] = {}
        for comment in find_all(self._part.xml_of("threadedComment"), "threadedComment"):
            for area in rules.areas(comment.get("ref")):
                threads.setdefault(area.first, []).append(markup.text(find(comment, "text")))
        return notes | {at: "\n".join(lines) for at, lines in threads.items()}

    def _figures(self) -> Iterator[Figure]:
        if not (drawing := self._part.first("drawing")):
            return
        for anchor in find_all(drawing.root, "*"):
            chart = drawing.follow(find(anchor, "//chart"))
            if not (part := chart or drawing.follow(find(anchor, "//blip"), "embed")):
                continue
            (top, left), (bottom, right) = _corner(anchor, "from"), _corner(anchor, "to")
            width, height = (measure(markup.attribute(find(anchor, "ext"), key)) / _EMU_A_PIXEL for key in ("cx", "cy"))
            yield Figure(
                part=part.name,
                title=title_of(chart.root) if chart else markup.attribute(find(anchor, "//cNvPr"), "descr") or "",
                row=top + 1,
                column=min(left + 1, MOST_COLUMNS),
                width=width or sum(self._widths[left:right]) or 64,
                height=height or max(bottom - top, 1) * _ROW_PIXELS,
            )


def _corner(anchor: Element, name: str) -> tuple[int, int]:
    row, column = (max(markup.integer(markup.text(find(anchor, f"{name}/{axis}"))), 0) for axis in ("row", "col"))
    return row, column


def _placed(row: Element, number: int) -> Iterator[tuple[Address, Element]]:
    column = 0
    for cell in find_all(row, "c"):
        column = Address.parse(address).column if (address := cell.get("r")) else column + 1
        yield Address(number, column), cell
