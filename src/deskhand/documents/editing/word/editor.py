"""Carry out located edits in a Word document's body, notes, headers and footers."""

from collections.abc import Sequence
from functools import partial

from deskhand.documents.editing import matching
from deskhand.documents.editing.locating import Match, Target
from deskhand.documents.editing.matching import Hunk
from deskhand.documents.editing.word.comments import add_comment
from deskhand.documents.editing.word.markup import get, is_on, look_of
from deskhand.documents.editing.word.paragraphs import heading_styles, insert_paragraphs, model_beside
from deskhand.documents.editing.word.passages import Passage, passages
from deskhand.documents.editing.word.revisions import Reviser
from deskhand.documents.editing.word.rows import delete_row, insert_row, row_of
from deskhand.documents.editing.word.wording import reword
from deskhand.documents.office.elements import child, children, descendants, remove
from deskhand.documents.office.markup import Element
from deskhand.documents.office.package import Package


class WordEditor:
    def __init__(self, package: Package, track_changes: bool | None) -> None:
        self._package = package
        self._stories = [package.xml(package.main), *self._parts("footnotes", "endnotes", "header", "footer")]
        switched_on = any(is_on(child(settings, "trackRevisions")) for settings in self._parts("settings"))
        self.tracks = switched_on if track_changes is None else track_changes
        self._reviser = Reviser([*self._stories, *self._parts("comments")], tracks=self.tracks)
        self._headings = {style for styles in self._parts("styles") for style in heading_styles(styles)}
        self._passages: list[Passage] = []
        self._tails: dict[Element, Element] = {}
        """The last thing inserted after a paragraph or a row, so that insertions keep their order."""

    def read(self) -> list[str]:
        self._passages = [passage for story in self._stories for passage in passages(story)]
        return [passage.text for passage in self._passages]

    def apply(self, targets: Sequence[Target]) -> None:
        """Everything is added before anything is deleted, so that each edit still finds its place."""
        notes = self._cited_notes()
        work: dict[Passage, list[Target]] = {}
        for target in targets:
            passage = self._passages[target.match.passage]
            for copy in (passage, *passage.copies):
                work.setdefault(copy, []).append(target)
        hunks = {passage: self._prepare(passage, here) for passage, here in work.items()}
        doomed_rows: dict[Element, None] = {}
        for passage, here in work.items():
            for target in here:
                self._add(passage, target)
                if target.edit.delete == "row":
                    doomed_rows[row_of(passage.paragraph_at(target.match.start), target.edit.find)] = None
        for passage, changes in hunks.items():
            reword(passage, changes, self._reviser)
        for row in doomed_rows:
            delete_row(row, self._reviser)
        self._drop_notes(notes - self._cited_notes())

    def _prepare(self, passage: Passage, targets: Sequence[Target]) -> list[Hunk]:
        """Settle the exact changes, and cut the runs to fit them."""
        hunks = matching.in_order(hunk for target in targets for hunk in target.hunks)
        if self.tracks:
            hunks = matching.as_phrases(passage.text, hunks, partial(_looks_alike, passage))
        else:
            hunks = list(matching.as_characters(passage.text, hunks))
        spans: list[Hunk | Match] = [*hunks, *(target.match for target in targets if target.edit.comment)]
        passage.cut((offset for span in spans for offset in (span.start, span.end)), self._reviser)
        return hunks

    def _add(self, passage: Passage, target: Target) -> None:
        edit, match = target.edit, target.match
        added: list[Element] = []
        if edit.insert_before:
            added += self._insert(passage.paragraph_at(match.start), edit.insert_before, target, before=True)
        if edit.insert_after:
            added += self._insert(passage.paragraph_at(match.end - 1), edit.insert_after, target, before=False)
        for values in edit.insert_rows or ():
            row = row_of(passage.paragraph_at(match.start), edit.find)
            self._tails[row] = insert_row(self._tails.get(row, row), values, self._reviser)
            added.append(self._tails[row])
        if edit.comment and edit.comment.strip() and passage is self._passages[match.passage]:
            found = [piece.element for piece in passage.between(match.start, match.end) if not piece.is_mark]
            new = [run for element in added for run in descendants(element, "r")]
            runs = new if new and not target.hunks else found
            add_comment(self._package, runs[0], runs[-1], edit.comment.strip(), self._reviser)

    def _insert(self, anchor: Element, text: str, target: Target, *, before: bool) -> list[Element]:
        if target.like is None:
            model = model_beside(anchor, self._headings, before=before)
        else:
            model = self._passages[target.like.passage].paragraph_at(target.like.start)
        if before:
            return insert_paragraphs(anchor, text, model, self._reviser, before=True)
        new = insert_paragraphs(self._tails.get(anchor, anchor), text, model, self._reviser, before=False)
        self._tails[anchor] = new[-1]
        return new

    def _cited_notes(self) -> set[tuple[str, str | None]]:
        body = self._stories[0]
        return {
            (kind, get(mark, "id"))
            for kind in ("footnote", "endnote")
            for mark in descendants(body, f"{kind}Reference")
        }

    def _drop_notes(self, uncited: set[tuple[str, str | None]]) -> None:
        for kind, identifier in uncited:
            for notes in self._parts(f"{kind}s"):
                remove(*(note for note in children(notes, kind) if get(note, "id") == identifier))

    def _parts(self, *kinds: str) -> list[Element]:
        links = [link for kind in kinds for link in self._package.links(self._package.main, kind)]
        return [self._package.xml(part) for part in dict.fromkeys(link.part for link in links)]


def _looks_alike(passage: Passage, start: int, end: int) -> bool:
    return len({(look_of(piece.element), piece.link) for piece in passage.between(start, end)}) <= 1
