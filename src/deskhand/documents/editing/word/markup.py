"""Small facts of WordprocessingML: its attributes, its runs, and the order of its properties."""

import re
from collections import Counter
from copy import deepcopy

from lxml import etree

from deskhand.documents.office.elements import (
    add,
    ancestors,
    child,
    descendants,
    ensure,
    keep_spaces,
    make,
    qualified,
    remove,
)
from deskhand.documents.office.markup import Element, name_of

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\v", "cr": "\v", "noBreakHyphen": "‑"}
_REVISIONS = ("ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge")
_FORMAT_CHANGES = ("rPrChange", "pPrChange", "trPrChange", "tcPrChange", "tblPrExChange", "numberingChange")


def get(element: Element | None, name: str = "val") -> str | None:
    return None if element is None else element.get(qualified(element, name))


def put(element: Element, **attributes: str) -> Element:
    for name, value in attributes.items():
        element.set(qualified(element, name), value)
    return element


def is_on(element: Element | None, name: str = "val") -> bool:
    return element is not None and get(element, name) not in ("0", "false", "off")


def runs(paragraph: Element) -> list[Element]:
    """Those that will be there once tracked changes are accepted, and are not in a text box of the paragraph."""
    return [
        run
        for run in descendants(paragraph, "r")
        if next(ancestors(run, "p", "del", "moveFrom", "rt")) is paragraph and child(run, "ruby") is None
    ]


def text_of(node: Element) -> str:
    """The text of one child of a run. A page break is not text, so that no edit removes it in passing."""
    if name_of(node) == "t":
        return (node.text or "").replace("\n", " ")
    return "" if get(node, "type") in ("page", "column") else _CHARACTERS.get(name_of(node), "")


def run_text(run: Element) -> str:
    return "".join(map(text_of, run))


def look_of(run: Element) -> bytes:
    look = child(run, "rPr")
    return b"" if look is None else etree.tostring(look)


def fresh(properties: Element | None) -> list[Element]:
    """A copy of properties for new content: without the history, or the section break, of the old."""
    if properties is None:
        return []
    copy = deepcopy(properties)
    remove(*descendants(copy, *_REVISIONS, *_FORMAT_CHANGES, "sectPr"))
    return [copy]


def new_run(like: Element, text: str) -> Element:
    run = make(like, "r")
    run.extend(fresh(child(like, "rPr")))
    for piece in re.findall(r"[\t\v]|[^\t\v]+", text):
        if piece in "\t\v":
            add(run, "tab" if piece == "\t" else "br")
        else:
            node = add(run, "t")
            node.text = piece
            keep_spaces(node)
    return run


def new_paragraph(like: Element, text: str) -> Element:
    """One with the style, the numbering and the prevailing character format of another."""
    paragraph = make(like, "p")
    paragraph.extend(fresh(child(like, "pPr")))
    plain = [run for run in runs(like) if run_text(run) and next(ancestors(run, "hyperlink"), None) is None]
    weights: Counter[bytes] = Counter()
    for run in plain:
        weights[look_of(run)] += len(run_text(run))
    if text:
        bare = child(like, "pPr") if not runs(like) else None  # An empty paragraph's mark holds its format.
        model = max(plain, key=lambda run: weights[look_of(run)], default=like if bare is None else bare)
        paragraph.append(new_run(model, text))
    return paragraph


def mark_properties(paragraph: Element) -> Element:
    """The properties of the paragraph's end mark, which is where its insertion or deletion is recorded."""
    properties = ensure(paragraph, "pPr")
    before = {name_of(element) for element in properties} - {"sectPr", "pPrChange"}
    return ensure(properties, "rPr", after=before)


def content(element: Element) -> list[Element]:
    return [node for node in element if name_of(node) not in ("pPr", "rPr")]
