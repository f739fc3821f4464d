"""The running text of a Word paragraph: its characters, and the marks that stand around stretches of them."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, attribute, find, find_all, value
from deskhand.documents.reading import notation

CHANGES = {"ins": "inserted", "del": "deleted", "moveTo": "moved here", "moveFrom": "moved away"}

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WINGDINGS = {0xFC: "✓", 0xFB: "✗", 0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xA8: "☐", 0x6F: "☐", 0x71: "☐", 0xE0: "→"}
_SYMBOL_FONTS = {
    "Wingdings": _WINGDINGS,
    "Wingdings 2": {0x50: "✓", 0x4F: "✗", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐", 0x2A: "☐"},
    "Symbol": {
        **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41)),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
        0x2D: "-",
        0xA3: "≤",
        0xB3: "≥",
        0xB0: "°",
        0xB1: "±",
        0xB4: "×",
        0xB9: "≠",
        0xAE: "→",
        0xB7: "•",
    },
}
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


class Mark(NamedTuple):
    opening: str = ""
    closing: str = ""
    url: str | None = None

    def around(self, text: str) -> str:
        return notation.link(text, self.url) if self.url else f"{self.opening}{text}{self.closing}"


Marks = tuple[Mark, ...]


@dataclass
class Paragraph:
    pieces: list[tuple[Marks, str]] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """Lines to follow it: its footnotes, comments, text boxes and charts."""

    def text(self) -> str:
        return _joined(self.pieces)


@dataclass
class Field:
    """A field runs from a "begin" through its instruction and a "separate" to its result and an "end"."""

    instruction: str = ""
    in_result: bool = False

    def marks(self) -> Marks:
        target = re.match(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]+))', self.instruction)
        return (Mark(url=target[1] or target[2]),) if target else ()


def change(element: Element) -> Mark:
    return Mark(notation.change(CHANGES[markup.name_of(element)], attribute(element, "author")), "]")


def appearance(run: Element) -> Marks:
    """The formatting that changes what a run means."""
    settings = {markup.name_of(each) for each in find_all(run, "rPr/*") if _is_on(each)}
    hidden = (Mark("[hidden: ", "]"),) if "vanish" in settings else ()
    return hidden + ((Mark("~~", "~~"),) if settings & {"strike", "dstrike"} else ())


def characters(element: Element, before: str) -> str:
    """What a child of a run adds to the text, of which `before` is the end so far."""
    tag = markup.name_of(element)
    if tag in ("t", "delText"):
        text = element.text or ""
        # Ten to the sixth must not read as 106.
        is_power = before[-1:].isdigit() and value(element.getparent(), "rPr/vertAlign") == "superscript"
        return text.translate(_RAISED) if is_power else text
    if tag == "sym":
        code = int(attribute(element, "char") or "0", 16)
        known = _SYMBOL_FONTS.get(attribute(element, "font") or "", {}).get(code & 0xFF)
        return known or (chr(code) if 0xFF < code < 0xD800 else "")
    return _CHARACTERS.get(tag, "")


def form_value(begin: Element) -> str:
    """The state of a check box or drop-down list, which have no result text."""
    if (box := find(begin, "ffData/checkBox")) is not None:
        states = find_all(box, "checked") + find_all(box, "default")
        return "☒" if states and _is_on(states[0]) else "☐"
    entries = find_all(begin, "ffData/ddList/listEntry")
    index = markup.integer(value(begin, "ffData/ddList/result") or value(begin, "ffData/ddList/default"))
    return attribute(entries[index], "val") or "" if 0 <= index < len(entries) else ""


def _is_on(setting: Element) -> bool:
    return attribute(setting, "val") not in ("0", "false", "off")


def _joined(pieces: list[tuple[Marks, str]]) -> str:
    """Neighbours with the same mark share it: Word splits a phrase into runs wherever it likes."""
    parts = []
    for outer, group in groupby(pieces, key=lambda piece: piece[0][:1]):
        if outer:
            parts.append(outer[0].around(_joined([(marks[1:], text) for marks, text in group])))
        else:
            parts.extend(text for _, text in group)
    return "".join(parts)
