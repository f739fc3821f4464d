"""The default design that all formats share: colours, fonts and the few words that we add."""

import re

from deskhand.documents import charts
from deskhand.documents.writing.tree import Language

COLOURS = {
    "ink": charts.INK[1:],
    "muted": charts.MUTED[1:],
    "accent": charts.PALETTE[0][1:],
    "deep": charts.DEEP[1:],
    "rule": "D3DAE3",
    "tint": "F2F5F9",
}
"""As RRGGBB, by the names that the style sheets use."""

# Office files name the fonts that come with Office. Other programs put a font of the same script in their place.
BODY_FONT = "Calibri"
CODE_FONT = "Consolas"
EAST_ASIAN_FONTS: dict[Language, str] = {
    "en-US": "Microsoft YaHei",
    "zh-CN": "Microsoft YaHei",
    "zh-TW": "Microsoft JhengHei",
    "ja-JP": "Yu Gothic",
    "ko-KR": "Malgun Gothic",
}
CONTENTS: dict[Language, str] = {
    "en-US": "Contents",
    "zh-CN": "目录",
    "zh-TW": "目錄",
    "ja-JP": "目次",
    "ko-KR": "목차",
}
CONTINUED: dict[Language, str] = {
    "en-US": " (continued)",
    "zh-CN": "（续）",
    "zh-TW": "（續）",
    "ja-JP": "（続き）",
    "ko-KR": " (계속)",
}
CHECKBOXES = {False: "☐", True: "☑"}
MARGIN = 68.0
"""Of a page, in points."""


def language_of(text: str) -> Language:
    """Which East Asian script the text is mainly in, if any. It decides fonts, glyph shapes and line breaking."""
    han, kana, hangul, words = (len(re.findall(p, text)) for p in ("[一-鿿]", "[ぁ-ヺ]", "[가-힣]", "[A-Za-z]+"))
    if han + kana + hangul <= words / 2:
        return "en-US"
    if hangul > han:
        return "ko-KR"
    if kana > han / 5:
        return "ja-JP"
    simplified, traditional = (len(text.encode(encoding, "ignore")) for encoding in ("gb2312", "big5"))
    return "zh-TW" if traditional > simplified else "zh-CN"
