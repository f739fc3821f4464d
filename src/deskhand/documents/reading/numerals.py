"""List numbers, by the names that Word gives their styles."""

from string import ascii_lowercase

_ROMAN = [
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
]
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "cardinalText": ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"],
    "ordinalText": ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"],
}


def numeral(number: int, style: str) -> str:
    """In Arabic figures if the style is unknown, or has no such number."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    match style:
        case "upperLetter" | "upperRoman":
            return numeral(number, style.replace("upper", "lower")).upper()
        case "lowerLetter":
            return ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)
        case "lowerRoman":
            return _roman(number)
        case "decimalZero":
            return f"{number:02}"
        case "ordinal":
            return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
        case "chineseLegalSimplified":
            return _chinese(number, "零壹贰叁肆伍陆柒捌玖", "仟佰拾")
        case _ if "Counting" in style:
            return _chinese(number, "零一二三四五六七八九", "千百十").removeprefix("一" if 10 <= number < 20 else "")
    series = _SERIES.get(style, "")
    return series[number - 1] if number <= len(series) else str(number)


def _roman(number: int) -> str:
    text = ""
    for worth, letters in _ROMAN:
        times, number = divmod(number, worth)
        text += letters * times
    return text


def _chinese(number: int, digits: str, units: str) -> str:
    places = zip(f"{number:04}", [*units, ""], strict=True)
    text = "".join(digits[int(digit)] + (unit if digit != "0" else "") for digit, unit in places)
    return text.replace("零零", "零").strip("零")
