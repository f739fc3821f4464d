"""The rows and cells of one worksheet's XML, kept in the order that Excel insists on."""

import re
from bisect import bisect
from copy import deepcopy

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.excel.formulas import Formula, copied
from deskhand.documents.office.addresses import Address, Area
from deskhand.documents.office.elements import add, child, children, ensure, keep_spaces, make, parent_of, remove
from deskhand.documents.office.markup import Element

_BEFORE_COLUMNS = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr")
_DEFAULT_WIDTH = 8.43


class Grid:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.lost_formulas = False
        self._data = ensure(root, "sheetData", after=(*_BEFORE_COLUMNS, "cols"))
        self._rows: dict[int, Element] = {}
        self._cells: dict[int, dict[int, Element]] = {}
        number = 0
        for row in children(self._data, "row"):
            number = int(row.get("r") or number + 1)
            row.set("r", str(number))
            self._rows[number] = row
        self._numbers = sorted(self._rows)
        self._merged = [Area.parse(merge.get("ref", "")) for merge in children(root, "mergeCells", "mergeCell")]
        formulas = children(self._data, "row", "c", "f")
        self._arrays = {f: Area.parse(f.get("ref", "A1")) for f in formulas if f.get("t") in ("array", "dataTable")}
        self._shared: dict[str | None, list[Element]] = {}
        for formula in formulas:
            if formula.get("t") == "shared":
                self._shared.setdefault(formula.get("si"), []).append(formula)

    def find(self, at: Address) -> Element | None:
        return self._cells_in(at.row).get(at.column)

    def is_filled(self, at: Address) -> bool:
        cell = self.find(at)
        return cell is not None and len(cell) > 0

    def style(self, at: Address) -> int:
        """That of the cell; if there is none, that of its row or its column."""
        cell, row, column = self.find(at), self._rows.get(at.row), self._column(at.column)
        if cell is not None:
            return int(cell.get("s", 0))
        if row is not None and row.get("customFormat") in ("1", "true"):
            return int(row.get("s", 0))
        return 0 if column is None else int(column.get("style", 0))

    def hidden_by(self, at: Address) -> Area | None:
        """The merged range that covers a cell which is not its first."""
        return next((area for area in self._merged if area.holds(at) and at != area.first), None)

    def write(self, at: Address, content: Formula | str | float | bool | None, style: int) -> None:
        self._release_array(at)
        if content is None and self.find(at) is None:
            return
        cell = self._ensure(at)
        self._empty(cell)
        if style or "s" in cell.attrib:
            cell.set("s", str(style))
        match content:
            case Formula(text, is_array):
                add(cell, "f", **({"t": "array", "ref": str(at)} if is_array else {})).text = text
            case str():
                cell.set("t", "inlineStr")  # So the shared strings, which all sheets use, stay as they are.
                node = add(add(cell, "is"), "t")
                node.text = escaped(content)
                keep_spaces(node)
            case bool():
                cell.set("t", "b")
                add(cell, "v").text = str(int(content))
            case int() | float():
                add(cell, "v").text = repr(content).removesuffix(".0")

    def copy_height(self, source: int, target: int) -> None:
        for name in ("ht", "customHeight"):
            if (value := self._rows[source].get(name)) and name not in self._rows[target].attrib:
                self._rows[target].set(name, value)

    def widen(self, column: int, width: float) -> None:
        entry, defaults = self._column(column), child(self.root, "sheetFormatPr")
        default = _DEFAULT_WIDTH if defaults is None else defaults.get("defaultColWidth", _DEFAULT_WIDTH)
        if float(default if entry is None else entry.get("width", default)) >= width:
            return
        columns = ensure(self.root, "cols", after=_BEFORE_COLUMNS)
        if entry is None:
            entry = add(columns, "col", min=str(column), max=str(column))
        for end, number in (("max", column - 1), ("min", column + 1)):
            rest = deepcopy(entry)
            rest.set(end, str(number))
            if int(rest.get("min", 0)) <= int(rest.get("max", 0)):
                columns.append(rest)
        entry.attrib.update({"min": str(column), "max": str(column), "width": f"{width:g}", "customWidth": "1"})
        columns[:] = sorted(columns, key=lambda other: int(other.get("min", 0)))

    def cover(self, area: Area) -> None:
        """Extend the stated dimension, beyond which some readers do not look."""
        for dimension in children(self.root, "dimension"):
            known = re.findall(r"[A-Z]+[1-9]\d*", dimension.get("ref", ""))
            dimension.set("ref", str(Area.around(*area, *map(Address.parse, known))))

    def _column(self, number: int) -> Element | None:
        entries = children(self.root, "cols", "col")
        return next(
            (entry for entry in entries if int(entry.get("min", 0)) <= number <= int(entry.get("max", 0))), None
        )

    def _cells_in(self, row: int) -> dict[int, Element]:
        if row not in self._cells:
            self._cells[row], column = {}, 0
            for cell in children(self._rows[row], "c") if row in self._rows else ():
                column = Address.parse(name).column if (name := cell.get("r")) else column + 1
                cell.set("r", str(Address(row, column)))
                self._cells[row][column] = cell
        return self._cells[row]

    def _ensure(self, at: Address) -> Element:
        cells = self._cells_in(at.row)
        if at.row not in self._rows:
            self._rows[at.row] = row = make(self._data, "row", r=str(at.row))
            index = bisect(self._numbers, at.row)
            if index:
                self._rows[self._numbers[index - 1]].addnext(row)
            else:
                self._data.insert(0, row)
            self._numbers.insert(index, at.row)
        if at.column not in cells:
            cell = make(self._data, "c", r=str(at))
            self._rows[at.row].insert(sum(column < at.column for column in cells), cell)
            self._rows[at.row].attrib.pop("spans", "")
            cells[at.column] = cell
        return cells[at.column]

    def _empty(self, cell: Element) -> None:
        for formula in children(cell, "f"):
            self.lost_formulas = True
            if formula.get("t") == "shared" and formula.text:
                self._unshare(formula)
        remove(*cell)
        for name in ("t", "cm", "vm"):
            cell.attrib.pop(name, "")

    def _unshare(self, master: Element) -> None:
        """Cells that borrow this formula get their own."""
        text, source = master.text or "", self._address(parent_of(master))
        for formula in self._shared.pop(master.get("si"), []):
            if (cell := formula.getparent()) is not None:
                formula.text = copied(text, source, self._address(cell))
                for name in ("t", "si", "ref"):
                    formula.attrib.pop(name, "")

    def _address(self, cell: Element) -> Address:
        self._cells_in(int(parent_of(cell).get("r", 0)))
        return Address.parse(cell.get("r", ""))

    def _release_array(self, at: Address) -> None:
        """An array formula is replaced as a whole, through its first cell."""
        for formula, area in list(self._arrays.items()):
            if area.holds(at):
                if at != area.first:
                    raise DeskhandError(f"It is part of the array formula in {area}. Change or clear {area.first}.")
                del self._arrays[formula]
                for cell in (self.find(address) for address in area.cells()):
                    if cell is not None:
                        self._empty(cell)


def escaped(text: str) -> str:
    """Excel reads _x0041_ as a character's code, unless its underscore is written in the same way."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text.replace("\r\n", "\n"))
