"""Tell a file's kind from its first bytes. The suffix decides only among formats that are text."""

import re
from enum import Enum, auto
from pathlib import Path


class Kind(Enum):
    TEXT = auto()
    ZIP = auto()
    """Office Open XML, OpenDocument, EPUB, or just an archive."""
    COMPOUND = auto()
    """The container of doc, xls, ppt and msg, and of any encrypted Office file."""
    PDF = auto()
    RTF = auto()
    HTML = auto()
    OFFICE_XML = auto()
    MAIL = auto()
    CALENDAR = auto()
    IMAGE = auto()


_SIGNATURES = [
    (rb"PK(\x03\x04|\x05\x06)", Kind.ZIP),
    (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", Kind.COMPOUND),
    (rb"\s*%PDF-", Kind.PDF),
    (rb"\s*\{\\rtf", Kind.RTF),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}|....ftyp(avif|hei[cx])",
        Kind.IMAGE,
    ),
]
_BY_SUFFIX = {
    **dict.fromkeys((".eml", ".mht", ".mhtml", ".mbox"), Kind.MAIL),
    **dict.fromkeys((".ics", ".ical", ".ifb"), Kind.CALENDAR),
    **dict.fromkeys((".fodt", ".fods", ".fodp"), Kind.OFFICE_XML),
}
_OFFICE_SUFFIX = re.compile(r"\.(do[ct][xm]?|xl[st][xmb]?|p(pt|ps|ot)[xm]?|o[dt][tsp]|rtf|msg|epub)")


def kind_of(path: Path) -> Kind:
    with path.open("rb") as file:
        head = file.read(4096)
    for signature, kind in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return kind
    suffix = path.suffix.lower()
    if not head:
        return Kind.TEXT
    if suffix == ".pdf" and b"%PDF-" in head:
        return Kind.PDF
    return _BY_SUFFIX.get(suffix, Kind.TEXT)
