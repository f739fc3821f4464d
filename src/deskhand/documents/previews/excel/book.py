"""Chooses the sheet, and sees that its formulas have results."""

import io
import re
import zipfile
from functools import lru_cache
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.documents.office.archive import Archive
from deskhand.documents.office.markup import find_all
from deskhand.documents.office.parts import Part
from deskhand.documents.previews.excel.sheet import Sheet
from deskhand.documents.previews.grids import chosen_tab
from deskhand.documents.previews.views import SheetView, Tab
from deskhand.documents.reading.extract import DAMAGED

_CALCULATED_UP_TO_BYTES = 2 << 20
# Libraries that cannot calculate store no result, or store 0 for every formula.
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
_RESULT = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\s[^>]*/>)\s*<(?:\w+:)?v>(?!0?<)")


def view(path: Path, main: Part, wanted: int | None, page: int) -> SheetView:
    entries = find_all(main.root, "sheets/sheet")
    tabs = [Tab(name=each.get("name", ""), hidden=each.get("state", "visible") != "visible") for each in entries]
    index = chosen_tab(tabs, wanted)
    if not tabs or not (part := main.follow(entries[index])):
        raise DeskhandError(DAMAGED)
    data = main.archive.read(part.name)
    if _FORMULA.search(data) and _lacks_results(data) and path.stat().st_size <= _CALCULATED_UP_TO_BYTES:
        data = _calculated(path.read_bytes(), part.name) or data
    return Sheet(main, part, data).page(page).model_copy(update={"tabs": tabs, "sheet": index})


def _lacks_results(data: bytes) -> bool:
    if not _RESULT.search(data):
        return True
    return re.search(rb"</(?:\w+:)?f>\s*(<(?:\w+:)?v\s*/>|<v></v>)?\s*</(?:\w+:)?c>", data) is not None


@lru_cache(maxsize=1)
def _calculated(workbook: bytes, part: str) -> bytes | None:
    from deskhand.documents.editing.recalculation import recalculate

    try:
        result = recalculate(workbook).data
    except DeskhandError:
        return None
    with zipfile.ZipFile(io.BytesIO(result)) as file:
        return Archive(file).read(part)
