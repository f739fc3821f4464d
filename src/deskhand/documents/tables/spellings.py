"""What one cell's text could mean, as a number or as a date. A cell may have two meanings; its column decides."""

import calendar
import re
import unicodedata
from datetime import date, datetime, time
from typing import NamedTuple

_MISSING = re.compile(
    r"[-–—/?]+|n\.?/?a\.?|nan|null|none|nil|\\n|无|暂无|#(n/a|name\?|[a-z/0]+!|not_calculated)", re.IGNORECASE
)
_UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺%元]|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_AMOUNT = re.compile(
    rf"([-+(]?) ?({_UNIT})? ?([-(]?)([\d.,][\d.,' ]*?)([eE][-+]?\d{{1,3}})? ?({_UNIT})? ?([-)]?)", re.A
)
_DIGITS = {
    ".": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.\d))(?:\.(\d+))?"),
    ",": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}
_NO_GROUPS = str.maketrans("", "", ".,' ")
_BYTE = r"(25[0-5]|2[0-4]\d|1?\d?\d)"
# Too many digits for an amount, a telephone number, a network address, a code such as 12E3.
_IDENTIFIER = re.compile(rf"\d{{16,}}|\+[\d ]{{8,}}|{_BYTE}(\.{_BYTE}){{3}}|\d+[eE]\d+")

_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_CLOCK = re.compile(
    r"(?:T|,? )(上午|下午)? ?(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([AaPp][Mm])? ?(Z|UTC|[-+]\d\d(?::?\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_NAMED = [re.compile(rf"{_WEEKDAY}{a}[-/ ]{b},?[-/ ]{_YEAR}") for a, b in ((_DAY, _MONTH), (_MONTH, _DAY))]


class Meanings(NamedTuple):
    plain: dict[str, str]
    """The value as SQL writes it, under each convention that the text fits: "." and ",", or "dmy", "mdy" and "ymd"."""
    unit: str = ""


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def as_number(text: str) -> Meanings | None:
    text = _narrow(text)
    if not (match := _AMOUNT.fullmatch(text)) or _IDENTIFIER.fullmatch(text):
        return None
    outer, before, inner, digits, exponent, after, closing = match.groups("")
    signs = outer + inner + closing
    if signs not in ("", "+", "-", "()") or (before and after):
        return None
    sign, plain = "-" * (signs in ("-", "()")), {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(digits):
            whole = parts[1].translate(_NO_GROUPS) or "0"
            plain[mark] = f"{sign}{whole}.{parts[2]}{exponent}" if parts[2] else f"{sign}{whole}{exponent}"
    return Meanings(plain, before or after) if plain else None


def as_date(text: str) -> Meanings | None:
    text = _narrow(text)
    clock = _CLOCK.search(text)
    plain = {}
    for order, (year, month, day) in _calendar(text[: clock.start()] if clock else text).items():
        try:
            full_year = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 50 else 1900)
            on = date(full_year, int(month), int(day))
            plain[order] = str(datetime.combine(on, _time(clock)) if clock else on)
        except ValueError:
            continue
    return Meanings(plain) if plain else None


def _calendar(text: str) -> dict[str, tuple[str, str, str]]:
    if match := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(("dmy", "mdy", "ymd"), (match[1], match[2], match[3]))
    if match := _YEAR_LAST.fullmatch(text):
        first, separator, second, last = match.groups()
        if separator == "." and len(last) == 2 and len(text) < 8:  # A version, or a clause of a contract.
            return {}
        orders = {"dmy": (last, second, first), "mdy": (last, first, second)}
        return orders | ({"ymd": (first, second, last)} if len(first) == len(last) == 2 else {})
    for pattern in _NAMED:
        if match := pattern.fullmatch(text.lower()):
            month = next((n for n, name in enumerate(_MONTHS, 1) if name.startswith(match["month"])), 0)
            return dict.fromkeys(("dmy", "mdy", "ymd"), (match["year"], str(month), match["day"]))
    return {}


def _time(clock: re.Match[str]) -> time:
    chinese_half, hours, minutes, seconds, half, zone = clock.groups("")
    hour = int(hours)
    if half := chinese_half or half.lower():
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    return time.fromisoformat(f"{hour:02}:{minutes}{seconds}{zone.replace('UTC', 'Z')}")


def _narrow(text: str) -> str:
    """Full-width digits, typographic signs and thin spaces as a keyboard has them."""
    if text.isascii():
        return text
    if any(unicodedata.category(character) == "No" for character in text):  # 10² is not 102.
        return ""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
