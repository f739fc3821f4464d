"""Keep an Excel table in step with its cells. Excel calls a file damaged if a header and its column's name differ."""

import re
from collections.abc import Iterable, Mapping

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.excel.formulas import BRACKETS, Formula, copied
from deskhand.documents.editing.excel.grid import Grid, escaped
from deskhand.documents.office.addresses import Address, Area
from deskhand.documents.office.elements import child, children, ensure, remove
from deskhand.documents.office.markup import Element


class Table:
    def __init__(self, root: Element) -> None:
        self._root = root
        self.name = root.get("displayName", "")
        self.area = Area.parse(root.get("ref", ""))
        self._columns = dict(enumerate(children(root, "tableColumns", "tableColumn"), self.area.first.column))
        self._has_header = root.get("headerRowCount") != "0"
        self._has_totals = root.get("totalsRowCount", "0") != "0"

    def is_header(self, at: Address) -> bool:
        return self._has_header and self.area.holds(at) and at.row == self.area.first.row

    def grow(self, grid: Grid, new: Mapping[Address, object]) -> dict[Address, Formula]:
        """Take in the records written just below, as Excel does. Returns their calculated columns' formulas."""
        first_data_row, filled = self.area.first.row + self._has_header, {}
        while not self._has_totals and self._continues(grid, new):
            self.area = Area(self.area.first, self.area.last.moved(1))
            for element in (self._root, *children(self._root, "autoFilter")):
                element.set("ref", str(self.area))
            for number, column in self._columns.items():
                at, formula = Address(self.area.last.row, number), child(column, "calculatedColumnFormula")
                if formula is not None and formula.text and at not in new:
                    text = copied(formula.text, Address(first_data_row, number), at)
                    filled[at] = Formula(text, formula.get("array") in ("1", "true"))
        return filled

    def rename(self, headers: Mapping[Address, object], formulas: Iterable[Element]) -> None:
        """Follow new header texts, here and in every formula that names the columns."""
        renamed = {}
        for at, text in headers.items():
            if not isinstance(text, str) or not text.strip():
                raise DeskhandError(f"{at} is a header of the table {self.name}, so it must be text.")
            column = self._columns[at.column]
            renamed[_in_brackets(column.get("name", "").replace("_x000a_", "\n")).lower()] = _in_brackets(text)
            column.set("name", escaped(text).replace("\n", "_x000a_"))
        if len({column.get("name", "").lower() for column in self._columns.values()}) < len(self._columns):
            raise DeskhandError(f"Two columns of the table {self.name} would have the same header. Make them differ.")

        def follow(reference: re.Match[str]) -> str:
            return re.sub(r"\[(?:'.|[^\[\]'])*\]", lambda name: renamed.get(name[0].lower(), name[0]), reference[0])

        references = re.compile(rf"(?<![\w.]){re.escape(self.name)}{BRACKETS}", re.IGNORECASE)
        for formula in formulas:
            if formula.text:
                formula.text = references.sub(follow, formula.text)

    def follow_total(self, at: Address, content: object) -> None:
        if not (self._has_totals and self.area.holds(at) and at.row == self.area.last.row):
            return
        column = self._columns[at.column]
        remove(child(column, "totalsRowFormula"))
        for name in ("totalsRowLabel", "totalsRowFunction"):
            column.attrib.pop(name, "")
        if isinstance(content, Formula):
            column.set("totalsRowFunction", "custom")
            ensure(column, "totalsRowFormula", after=["calculatedColumnFormula"]).text = content.text
        elif isinstance(content, str):
            column.set("totalsRowLabel", escaped(content))

    def _continues(self, grid: Grid, new: Mapping[Address, object]) -> bool:
        below = [Address(self.area.last.row + 1, number) for number in self._columns]
        return (
            any(new.get(at) is not None for at in below)
            and not any(grid.is_filled(at) or grid.hidden_by(at) for at in below)
            and not any(self._sums_up(at, new.get(at)) for at in below)
        )

    def _sums_up(self, at: Address, content: object) -> bool:
        own_column = rf"\b{re.escape(self.name)}\[(?![@\[])|\b{at.letters}\$?\d+:\$?{at.letters}\$?{at.row - 1}\b"
        return isinstance(content, Formula) and re.search(own_column, content.text, re.IGNORECASE) is not None


def _in_brackets(name: str) -> str:
    return "[" + re.sub(r"[\[\]#']", r"'\g<0>", name) + "]"
