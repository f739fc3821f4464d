"""Which characters no font on this computer can draw."""

import unicodedata
from collections.abc import Iterable
from functools import cache

_REPLACEMENT = "\ufffd"
_LATIN_END = "\u024f"


def missing_glyphs(characters: Iterable[str]) -> list[str]:
    """Those of the characters that would show as boxes, and the mark that a decoder leaves for a damaged one."""
    wanted = {c for c in characters if c > _LATIN_END and unicodedata.category(c)[0] in "LNPS"}
    damaged = wanted & {_REPLACEMENT}
    for path, index in _installed() if wanted else ():
        wanted -= _coverage(path, index)
        if not wanted:
            break
    return sorted(wanted | damaged)


@cache
def _installed() -> list[tuple[str, int]]:
    """One face of each family, those likely to cover most first."""
    import typst

    faces = {font.family: (font.path, font.index) for font in typst.Fonts().fonts() if font.path}
    likely = ("Sans CJK SC", "YaHei", "PingFang SC", "DejaVu Sans", "Segoe UI")
    families = sorted(faces, key=lambda family: not family.endswith(likely))
    return [faces[family] for family in families if "lastresort" not in family.lower().replace(" ", "")]


@cache
def _coverage(path: str, index: int) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(map(chr, FT2Font(path, face_index=index).get_charmap()))
    except (OSError, RuntimeError):
        return frozenset()
