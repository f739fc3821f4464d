"""Insert whole paragraphs that look like their neighbours."""

from deskhand.documents.editing.word.markup import fresh, get, mark_properties, new_paragraph, run_text, runs
from deskhand.documents.editing.word.passages import neighbour
from deskhand.documents.editing.word.revisions import Reviser
from deskhand.documents.office.elements import child, children, ensure, make, remove
from deskhand.documents.office.markup import Element, name_of


def heading_styles(styles: Element) -> set[str | None]:
    return {
        get(style, "styleId")
        for style in children(styles, "style")
        if get(child(style, "pPr", "outlineLvl")) not in (None, "9")
        or (get(child(style, "name")) or "").lower().startswith(("heading ", "title", "subtitle"))
    }


def model_beside(anchor: Element, headings: set[str | None], *, before: bool) -> Element:
    """The paragraph that new text should resemble: the anchor, or beside a heading the nearest body text."""
    for paragraph in (anchor, *anchor.itersiblings(preceding=before), *anchor.itersiblings(preceding=not before)):
        is_body = name_of(paragraph) == "p" and get(child(paragraph, "pPr", "pStyle")) not in headings
        if is_body and any(map(run_text, runs(paragraph))):
            return paragraph
    return make(anchor, "p")


def insert_paragraphs(anchor: Element, text: str, model: Element, reviser: Reviser, *, before: bool) -> list[Element]:
    new = [new_paragraph(model, line) for line in text.splitlines() if line.strip()] or [new_paragraph(model, "")]
    marks = list(new)
    if not before and (neighbour(anchor) is None or child(anchor, "pPr", "sectPr") is not None):
        _hand_over_mark(anchor, new[-1], reviser)
        marks[-1] = anchor
    for paragraph in new:
        reviser.note_new_runs(paragraph)
    for paragraph in marks:
        reviser.note_new_mark(paragraph)
    for paragraph in new if before else reversed(new):
        (anchor.addprevious if before else anchor.addnext)(paragraph)
    return new


def _hand_over_mark(anchor: Element, last: Element, reviser: Reviser) -> None:
    """The mark that ends a cell, a section or the document stays at the end, so it is the anchor's mark that is new."""
    for revision in children(anchor, "pPr", "rPr", "ins"):
        mark_properties(last).insert(0, revision)
    for section in children(anchor, "pPr", "sectPr"):
        ensure(last, "pPr").append(section)
    former = [*children(anchor, "pPr", "pPrChange"), anchor][0]
    if reviser.tracks and _layout(former) != _layout(last):
        change = reviser.signed(anchor, "pPrChange")
        change.extend(fresh(child(former, "pPr")) or [make(anchor, "pPr")])
        remove(child(change, "pPr", "rPr"))
        ensure(last, "pPr").append(change)


def _layout(paragraph: Element) -> list[tuple[str, dict[str, str]]]:
    settings = [setting for properties in children(paragraph, "pPr") for setting in properties]
    settings = [setting for setting in settings if name_of(setting) not in ("rPr", "sectPr", "pPrChange")]
    return [(name_of(node), dict(node.attrib)) for setting in settings for node in setting.iter()]
