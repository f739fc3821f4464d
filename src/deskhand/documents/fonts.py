"""Which installed fonts can draw a text, and which of its characters none can."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_LATIN = ("Calibri", "Carlito", "Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans")
_CHINESE = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "SimHei")
_JAPANESE = ("Yu Gothic", "Hiragino Sans", "Noto Sans CJK JP", "Noto Sans JP")
_KOREAN = ("Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR", "Noto Sans KR")
# These map characters to placeholder boxes, to TeX's symbols or to bitmaps, and so claim what they cannot draw.
_UNUSABLE = re.compile(r"Last ?Resort|^cm[a-z]+10$|^STIX(NonUnicode|Size)|Color Emoji|^\.")
_lock = threading.Lock()


@dataclass(frozen=True)
class Fonts:
    families: tuple[str, ...]
    """In the order in which to try them for each character. The first is a sans-serif for Latin text."""
    missing: str
    """The characters that no installed font has."""

    @property
    def problems(self) -> tuple[str, ...]:
        if not self.missing:
            return ()
        sample = self.missing[:10] + "…" * (len(self.missing) > 10)
        common = (c for c in sample if c <= "\uffff")  # Even a CJK font lacks most of the rest.
        is_cjk = any(unicodedata.name(c, "").startswith(("CJK", "HIRAGANA", "KATAKANA", "HANGUL")) for c in common)
        cure = "Install a CJK font such as Noto Sans CJK" if is_cjk else "Leave them out, or install a font with them"
        return (f"No installed font has the characters {sample}, so they show as boxes. {cure}.",)


def fonts_for(text: str) -> Fonts:
    """A short list of installed font families that together draw `text`."""
    with _lock:
        fonts = _choose(text)
        return _choose(text) if fonts.missing and _add_new_fonts() else fonts


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def text_width(text: str) -> int:
    """In Latin letters, of which a CJK character takes two."""
    return len(text) if text.isascii() else len(text) + sum(map(is_wide, text))


def _choose(text: str) -> Fonts:
    installed = _installed()
    # Han characters have regional shapes, which only the kana or hangul beside them can decide.
    regional = _JAPANESE if re.search("[ぁ-ヺ]", text) else _KOREAN if re.search("[가-힣]", text) else ()
    body = next(family for family in _LATIN if family in installed)
    families = [body]
    needed = [c for c in dict.fromkeys(text) if _is_drawn(c) and ord(c) not in _characters(*installed[body])]
    for family in dict.fromkeys((*regional, *_CHINESE, *_LATIN, *sorted(installed))):
        if needed and family in installed:
            left = [c for c in needed if ord(c) not in _characters(*installed[family])]
            if left != needed:
                families.append(family)
                needed = left
    return Fonts(tuple(families), "".join(needed))


def _is_drawn(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character) not in ("Cc", "Cf", "Zl", "Zp") and not is_variation_selector


def _installed() -> dict[str, tuple[str, int]]:
    """Each family's regular face, as a file and an index into it."""
    from matplotlib.font_manager import fontManager

    faces = sorted(fontManager.ttflist, key=lambda face: (face.style == "normal", face.weight == 400))
    return {face.name: (face.fname, face.index) for face in faces if not _UNUSABLE.search(face.name)}


def _add_new_fonts() -> bool:
    """Matplotlib keeps its first list of fonts for good, but the user may have taken our advice since."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    count = len(fontManager.ttflist)
    for path in set(findSystemFonts()) - {face.fname for face in fontManager.ttflist}:
        try:
            fontManager.addfont(Path(path))
        except (OSError, RuntimeError):
            continue
    return len(fontManager.ttflist) > count


@cache
def _characters(path: str, index: int) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(path, face_index=index).get_charmap())
    except (OSError, RuntimeError):  # It was removed or damaged after it was listed.
        return frozenset()
