"""Change the words of a passage. Its runs must already be cut where each change starts and ends."""

from collections.abc import Sequence

from deskhand.documents.editing.matching import Hunk
from deskhand.documents.editing.word.markup import get, new_run, run_text, runs
from deskhand.documents.editing.word.passages import Passage, Piece, fields, neighbour
from deskhand.documents.editing.word.revisions import Reviser, release_controls
from deskhand.documents.office.elements import ancestors, child, make, parent_of, remove
from deskhand.documents.office.markup import Element, name_of


def reword(passage: Passage, hunks: Sequence[Hunk], reviser: Reviser) -> None:
    # New text goes in first, while the runs that give it a place and a look are all still there.
    for hunk in hunks:
        if hunk.text:
            _insert(passage, hunk, reviser)
    for hunk in hunks:
        if hunk.start < hunk.end:
            _delete(passage, hunk, reviser)
    for hunk in hunks:
        for piece in passage.between(hunk.start, hunk.end):
            if piece.is_mark and hunk.start < hunk.end:
                paragraph = piece.element
                reviser.delete_mark(paragraph, neighbour(paragraph), neighbour(paragraph, preceding=True))


def _insert(passage: Passage, hunk: Hunk, reviser: Reviser) -> None:
    cursor = make(passage.paragraphs[0], "r")
    model = _place(cursor, passage, hunk, reviser)
    release_controls(cursor)
    can_break = name_of(parent_of(cursor)) == "p"  # A link or a content control cannot span paragraphs.
    for index, line in enumerate(hunk.text.split("\n") if can_break else [hunk.text.replace("\n", "\v")]):
        if index:
            reviser.break_before(cursor)
        if line:
            run = new_run(model, line)
            if get(style := child(run, "rPr", "rStyle")) == "PlaceholderText":
                remove(style)
            cursor.addprevious(reviser.inserted(run))
    remove(cursor)


def _place(cursor: Element, passage: Passage, hunk: Hunk, reviser: Reviser) -> Element:
    """Put the cursor where the new text belongs, and return the run whose look the text takes."""
    old = passage.between(hunk.start, hunk.end) if hunk.start < hunk.end else []
    if replaced := [piece for piece in old if not piece.is_mark]:
        last = [piece for piece in replaced if piece.link is replaced[0].link][-1]
        reviser.alone(last.element).addnext(cursor)
        return replaced[0].element
    after = passage.at(hunk.start)
    before = passage.at(hunk.start - 1) if hunk.start else None
    if before is not None and not before.is_mark and (before.link is None or before.link is after.link):
        reviser.alone(before.element).addnext(cursor)
        return before.element
    if after.is_mark:
        after.element.append(cursor)
    elif after.link is not None:
        reviser.alone(after.link).addprevious(cursor)
    else:
        reviser.alone(after.element).addprevious(cursor)
        return after.element
    start = passage.text.rfind("\n", 0, hunk.start) + 1
    line = passage.between(start, passage.text.index("\n", start))
    return next((piece.element for piece in reversed(line) if piece.link is None), cursor)


def _delete(passage: Passage, hunk: Hunk, reviser: Reviser) -> None:
    pieces = passage.between(hunk.start, hunk.end)
    doomed = [piece.element for piece in pieces if not piece.is_mark]
    for run in _in_order({*doomed, *_emptied_fields(pieces)}):
        release_controls(run)
        reviser.delete_run(run)
    for piece in pieces:
        if piece.is_mark and not hunk.text and passage.text.rfind("\n", 0, piece.start) + 1 >= hunk.start:
            _clear(piece.element, reviser)


def _emptied_fields(pieces: Sequence[Piece]) -> list[Element]:
    """A field that lost all its text would bring it back at the next update, so its code goes too."""
    doomed = {piece.element for piece in pieces if piece.link is not None}
    return [
        run
        for paragraph in {next(ancestors(run, "p")) for run in doomed}
        for field in fields(paragraph)
        if doomed.intersection(field) and all(run in doomed for run in field if run_text(run))
        for run in field
        if child(run, "commentReference") is None
    ]


def _in_order(doomed: set[Element]) -> list[Element]:
    paragraphs = {next(ancestors(run, "p")) for run in doomed}
    return [run for paragraph in paragraphs for run in runs(paragraph) if run in doomed]


def _clear(paragraph: Element, reviser: Reviser) -> None:
    """A deleted paragraph's pictures and notes go with it, but not one end of a field that goes on elsewhere."""
    whole = {run for field in fields(paragraph) for run in field}
    codes = [run for run in runs(paragraph) if any(name_of(node) in ("fldChar", "instrText") for node in run)]
    reviser.clear(paragraph, keep=set(codes) - whole)
