"""What a cell says: its value as formatted, and its formula."""

import re

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError

from deskhand.documents.office import markup
from deskhand.documents.office.addresses import Address
from deskhand.documents.office.markup import Element, find
from deskhand.documents.office.parts import Part
from deskhand.documents.previews.excel.rows import Rows
from deskhand.documents.previews.excel.rules import Stored
from deskhand.documents.previews.grids import LONGEST_TEXT
from deskhand.documents.previews.views import SheetCell
from deskhand.documents.reading import number_formats
from deskhand.documents.reading.ooxml.cells import Values, rich_text

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_EXACT_MOMENT = re.compile(r" \(\d{4}-\d\d-\d\d[ \d:]*\)$")


class Contents:
    def __init__(self, workbook: Part, rows: Rows) -> None:
        self._values = Values(workbook)
        self._rows = rows
        self._shared: dict[str, Translator | None] = {}

    def read(self, element: Element, at: Address) -> tuple[SheetCell, Stored]:
        stored, kind = markup.text(find(element, "v")), element.get("t", "n")
        text = self._values.text(element, stored) if stored else rich_text(find(element, "is"))
        value: Stored = text == "TRUE" if kind == "b" else text
        exact = None
        if kind == "n" and _NUMBER.fullmatch(stored):
            value = float(stored)
            # The reader follows what a cell shows with the exact value, which here is kept apart.
            shown = _EXACT_MOMENT.sub("", text).removesuffix(f" ({number_formats.with_exact('', value)})")
            text, exact = shown, text[len(shown) + 2 : -1] or None
        formula = self._formula(find(element, "f"), at)
        cell = SheetCell(
            row=at.row,
            column=at.column,
            text=text[:LONGEST_TEXT],
            numeric=isinstance(value, float),
            exact=exact,
            formula=formula,
            pending=formula is not None and not text and kind != "str",
        )
        return cell, value

    def _formula(self, element: Element | None, at: Address) -> str | None:
        if element is None or element.text:
            return None if element is None else f"={element.text}"
        key = element.get("si", "")
        try:
            if key not in self._shared:
                self._shared[key] = None
                if (origin := self._rows.sharing(key)) is not None and (place := origin.get("r")):
                    self._shared[key] = Translator(f"={markup.text(find(origin, 'f'))}", place)
            translator = self._shared[key]
            return str(translator.translate_formula(str(at))) if translator else None
        except (TokenizerError, TranslatorError):
            return None
