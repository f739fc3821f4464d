"""Number formats, widths and colours, where the author gave none."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal

from deskhand.core.errors import DeskhandError
from deskhand.documents.fonts import text_width
from deskhand.documents.tables import Value

WIDEST = 50
_LINE_POINTS = 16
_TALLEST_POINTS = 409
_NOT_AN_AMOUNT = re.compile(
    r"(?<![a-z])(id|no|number|code|zip|year|fy|sku|ref)\.?$|#|[号码年]$|年[份度]", re.IGNORECASE
)
_FILLS = {
    "red": "#F8D3D1",
    "orange": "#FCE0C3",
    "amber": "#FCE0C3",
    "yellow": "#FFF3C4",
    "green": "#D5EDD9",
    "blue": "#DAE7F6",
    "purple": "#E5DDF2",
    "grey": "#E9ECF0",
    "gray": "#E9ECF0",
}


def is_number(value: Value) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def number_format(name: str, values: Sequence[Value]) -> str:
    """For a column of that name."""
    numbers = [float(value) for value in values if isinstance(value, int | float | Decimal) and is_number(value)]
    if not numbers:
        if any(isinstance(value, datetime) and value.time() != time() for value in values):
            return "yyyy-mm-dd hh:mm"
        if any(isinstance(value, date) for value in values):
            return "yyyy-mm-dd"
        return "hh:mm:ss" if any(isinstance(value, time) for value in values) else "General"
    if all(number.is_integer() for number in numbers):
        return "0" if _NOT_AN_AMOUNT.search(name) or all(1900 <= number <= 2100 for number in numbers) else "#,##0"
    largest = max(map(abs, numbers))
    if largest < 0.001:
        return "General"
    is_fine = largest < 10 and any(abs(number - round(number, 2)) > 1e-9 for number in numbers)
    return "0.0000" if is_fine else "#,##0.00"


def shown_width(value: Value, number_format: str) -> int:
    """In digits, erring on the wide side: a number that does not fit shows as ####."""
    if isinstance(value, str):
        return max(map(text_width, value.splitlines()), default=0)
    if isinstance(value, date | time):
        return text_width(number_format) + 5 * len(re.findall("mmmm|dddd", number_format))
    if value is None or isinstance(value, bool):
        return 5 * (value is not None)
    if number_format == "General":
        return len(f"{value:.10g}")
    section = max(re.sub(r'\[[^$\]]*\]|["\\]', "", number_format).split(";"), key=len)
    scaled = float(value) * (100 if "%" in section else 1)
    whole = f"{scaled:,.0f}" if "," in section else f"{scaled:.0f}"
    return len(whole) + text_width(re.sub(r"[#0,]+", "", section, count=1))


def row_height(cells: Sequence[tuple[Value, float]]) -> float:
    """For values in columns of these widths. Only some programs grow a row to fit its wrapped text."""
    lines = [
        sum(math.ceil(text_width(line) / (width - 2 if width > 4 else width)) or 1 for line in value.splitlines())
        for value, width in cells
        if isinstance(value, str)
    ]
    return min(max(lines, default=1) * _LINE_POINTS + 4, _TALLEST_POINTS)


def fill(colour: str) -> dict[str, str]:
    """The properties of a format with this background, and text that can be read on it."""
    code = _FILLS.get(colour.lower(), "#" + colour.removeprefix("#"))
    if not re.fullmatch(r"#[0-9A-Fa-f]{6}", code):
        raise DeskhandError(f"{colour!r} is not a fill. Use #RRGGBB or one of {', '.join(_FILLS)}.")
    red, green, blue = bytes.fromhex(code[1:])
    is_dark = 0.299 * red + 0.587 * green + 0.114 * blue < 140
    return {"bg_color": code} | ({"font_color": "#FFFFFF"} if is_dark else {})
