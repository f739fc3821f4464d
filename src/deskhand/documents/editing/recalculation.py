"""Store the result of each formula beside it, so that previews and other readers show values.

A stored result is never stale: one that cannot be calculated is removed, and the caller is told. The engine is not
Excel, so a workbook whose results changed also asks Excel to calculate when it opens.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from deskhand.documents.office.elements import child, children, ensure, parent_of, remove
from deskhand.documents.office.markup import Element
from deskhand.documents.office.package import Package

_PLAIN_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_FORMULA = re.compile(rb"<(\w+:)?f[\s>/]")
_LATER = "Excel or LibreOffice will calculate them when it opens the file."


@dataclass(frozen=True)
class Recalculated:
    data: bytes
    problem: str | None = None
    """Which results are not stored, and why. None if all are."""


def recalculate(data: bytes) -> Recalculated:
    """Calculate a whole workbook. A formula that fails stores its error, such as #DIV/0!, as it does in Excel."""
    package = Package(data)
    problem = store_results(package, [link.part for link in package.links(package.main, "worksheet")])
    return Recalculated(package.save(), problem)


def store_results(package: Package, sheets: Collection[str]) -> str | None:
    """Renew the results in these worksheet parts. Returns what could not be done, if anything."""
    import formualizer

    before = {part: data for part in sheets if _FORMULA.search(data := package.read(part))}
    if not before:
        return None
    try:
        result = formualizer.recalculate_xlsx_bytes(_for_engine(package))
    except (OSError, RuntimeError) as error:
        _forget(package, before)
        return f"Formula results were not calculated: {_cause(error)}. {_LATER}"
    _take(package, Package(result["bytes"]), before)
    unknown = ", ".join(function["name"] for function in result["summary"]["unknown_functions"])
    if unknown and _forget(package, before, only="#NAME?"):
        return f"Results that need {unknown} were not calculated: no such function is known here. {_LATER}"
    if any(package.read(part) != data for part, data in before.items()):
        _calculate_on_opening(package)
    return None


def _for_engine(package: Package) -> bytes:
    """A copy without two things that the engine refuses and no result depends on: the macro type, and extensions."""
    copy = Package(package.save())
    copy.declare(copy.main, _PLAIN_WORKBOOK)
    remove(child(copy.xml(copy.main), "extLst"))
    return copy.save()


def _take(package: Package, calculated: Package, sheets: Collection[str]) -> None:
    for part in sheets:
        package.write(part, calculated.read(part))
    # A formula that newly spills over several cells is marked so in the metadata part.
    for link in calculated.links(calculated.main, "sheetMetadata"):
        if link.part in package.names():
            package.write(link.part, calculated.read(link.part))
        else:
            name = link.part.rpartition("/")[2]
            package.attach(link.kind, name, calculated.content_type(link.part), calculated.xml(link.part))


def _forget(package: Package, sheets: Collection[str], only: str | None = None) -> bool:
    cells = [parent_of(formula) for part in sheets for formula in _formulas(package.xml(part))]
    cells = [cell for cell in cells if only is None or cell.findtext("{*}v") == only]
    for cell in cells:
        remove(child(cell, "v"), child(cell, "is"))
        cell.attrib.pop("t", "")
    if cells:
        _calculate_on_opening(package)
    return bool(cells)


def _formulas(sheet: Element) -> list[Element]:
    return children(sheet, "sheetData", "row", "c", "f")


def _calculate_on_opening(package: Package) -> None:
    ensure(package.xml(package.main), "calcPr", after=_BEFORE_CALCULATION).set("fullCalcOnLoad", "1")


def _cause(error: Exception) -> str:
    if "#CIRC" in str(error):
        return "a formula depends on its own result (a circular reference)"
    return f"the calculator does not support this workbook ({str(error).rpartition('Unsupported feature: ')[2]})"
