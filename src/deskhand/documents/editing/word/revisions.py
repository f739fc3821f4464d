"""Insert and delete runs, paragraph ends and table rows: outright, or as tracked changes."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from deskhand.documents.editing.word.markup import content, fresh, get, mark_properties, put, runs
from deskhand.documents.office.elements import (
    ancestors,
    child,
    children,
    descendants,
    ensure,
    make,
    parent_of,
    qualified,
    remove,
)
from deskhand.documents.office.markup import Element, name_of

AUTHOR = "Deskhand"
_INSERTIONS = ("ins", "moveTo")


class Reviser:
    def __init__(self, roots: Iterable[Element], *, tracks: bool) -> None:
        self.tracks = tracks
        taken = {get(element, "id") for root in roots for element in root.iter("{*}*")}
        self._ids = (str(n) for n in count(1) if str(n) not in taken)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def signed(self, like: Element, name: str) -> Element:
        """A new annotation, with an id that nothing else in the document has."""
        return put(make(like, name), id=next(self._ids), author=AUTHOR, date=self._date)

    def twin(self, element: Element, nodes: Iterable[Element]) -> Element:
        """A second run, or tracked insertion, like the first. The nodes move into it."""
        twin = element.makeelement(element.tag, dict(element.attrib))
        twin.extend(map(deepcopy, children(element, "rPr")))
        for annotation in twin.iter():
            if get(annotation, "id") is not None:
                put(annotation, id=next(self._ids))
        twin.extend(nodes)
        return twin

    def alone(self, run: Element) -> Element:
        """The run, or a tracked insertion that holds nothing else: new content can go on either side of it."""
        while name_of(parent := parent_of(run)) in ("del", *_INSERTIONS):
            if before := list(run.itersiblings(preceding=True)):
                parent.addprevious(self.twin(parent, reversed(before)))
            if after := list(run.itersiblings()):
                parent.addnext(self.twin(parent, after))
            run = parent
        return run

    def inserted(self, run: Element) -> Element:
        """What to put into a paragraph for a new run."""
        if not self.tracks:
            return run
        insertion = self.signed(run, "ins")
        insertion.append(run)
        return insertion

    def note_new_runs(self, paragraph: Element) -> None:
        paragraph.extend([self.inserted(run) for run in children(paragraph, "r")])

    def note_new_mark(self, paragraph: Element) -> None:
        if self.tracks:
            mark_properties(paragraph).insert(0, self.signed(paragraph, "ins"))

    def note_row(self, row: Element, change: str) -> None:
        properties = ensure(row, "trPr", after=["tblPrEx"])
        if child(properties, change) is None:
            properties.insert(len(properties) - len(children(properties, "trPrChange")), self.signed(row, change))

    def delete_run(self, run: Element) -> None:
        parent = run.getparent()
        if parent is None or name_of(parent) == "del":
            return
        if not self.tracks or (name_of(parent) == "ins" and get(parent, "author") == AUTHOR):
            _remove_with_empty_wrappers(run)
            return
        for old, new in (("t", "delText"), ("instrText", "delInstrText")):
            for node in children(run, old):
                node.tag = qualified(run, new)
        deletion = run.getprevious()
        if deletion is None or name_of(deletion) != "del" or get(deletion, "date") != self._date:
            run.addprevious(deletion := self.signed(run, "del"))
        deletion.append(run)

    def delete_mark(self, paragraph: Element, following: Element | None, preceding: Element | None) -> None:
        """Join a paragraph to the next, which keeps its own style, as in Word. A section break stays."""
        if child(paragraph, "pPr", "sectPr") is not None:
            return
        if self.tracks:
            properties = mark_properties(paragraph)
            if child(properties, "del") is None:
                properties.insert(len(children(properties, "ins")), self.signed(paragraph, "del"))
        elif following is not None and name_of(following) == "p":
            at = len(children(following, "pPr"))
            following[at:at] = content(paragraph)
            remove(paragraph)
        elif preceding is not None and name_of(preceding) == "p" and not descendants(paragraph, "t"):
            preceding.extend(content(paragraph))
            remove(paragraph)

    def break_before(self, element: Element) -> None:
        """End a new paragraph just before this child of a paragraph."""
        paragraph = parent_of(element)
        first = make(paragraph, "p")
        first.extend(fresh(child(paragraph, "pPr")))
        first.extend([node for node in paragraph[: paragraph.index(element)] if name_of(node) != "pPr"])
        remove(child(paragraph, "pPr", "pageBreakBefore"))
        paragraph.addprevious(first)
        self.note_new_mark(first)

    def clear(self, paragraph: Element, keep: Iterable[Element] = ()) -> None:
        """Delete a paragraph's runs. Comments outlive the text that they were made on."""
        kept = set(keep)
        for run in runs(paragraph):
            if run not in kept and child(run, "commentReference") is None:
                self.delete_run(run)
        if not self.tracks:
            remove(*paragraph.iterchildren("{*}oMath", "{*}oMathPara"))


def release_controls(run: Element) -> None:
    """Word refills a content control from its data source or its prompt, which would undo an edit made in it."""
    for control in ancestors(run, "sdt"):
        remove(*control.findall("{*}sdtPr/{*}dataBinding"), child(control, "sdtPr", "showingPlcHdr"))


def _remove_with_empty_wrappers(element: Element) -> None:
    parent = parent_of(element)
    parent.remove(element)
    if len(parent) == 0 and name_of(parent) in ("hyperlink", "fldSimple", "smartTag", *_INSERTIONS):
        _remove_with_empty_wrappers(parent)
