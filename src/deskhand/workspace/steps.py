"""A changeset as steps that are each one call to the file system, and that each have one step as their inverse."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.changes import Change, Changeset, Node


@dataclass(frozen=True, slots=True)
class Step:
    """Turns `old` at `path` into `new`; or, with a `source`, moves `new` from there to where nothing is."""

    number: int
    change: int
    path: Path
    old: Node | None
    new: Node | None
    source: Path | None = None

    def inverse(self) -> "Step":
        if self.source:
            return Step(self.number, self.change, self.source, None, self.new, self.path)
        return Step(self.number, self.change, self.path, self.new, self.old)

    @property
    def removes_folder(self) -> bool:
        return is_folder(self.old) and self.new is None

    @property
    def needs_bytes(self) -> bool:
        return self.source is None and self.new is not None and self.new.kind != "folder"

    @property
    def displaces_bytes(self) -> bool:
        return self.old is not None and self.old.kind != "folder"


def is_folder(node: Node | None) -> bool:
    return node is not None and node.kind == "folder"


def steps_of(changes: Changeset) -> list[Step]:
    steps: list[Step] = []
    for index, change in enumerate(changes.changes):
        before = change.before
        if before and _takes_two_steps(change, before):
            steps.append(Step(len(steps), index, change.path, before, None))
            before = None
        steps.append(Step(len(steps), index, change.path, before, change.after, change.source))
    return steps


def _takes_two_steps(change: Change, before: Node) -> bool:
    return change.after is not None and (change.source is not None or is_folder(before) != is_folder(change.after))


def final_folders(steps: Sequence[Step]) -> Iterator[tuple[Path, Node]]:
    """The folders that the steps make or alter, each at the place where later moves leave it."""
    moves: defaultdict[Path, list[int]] = defaultdict(list)
    for position, step in enumerate(steps):
        if step.source and is_folder(step.new):
            moves[step.source].append(position)
    for position, step in enumerate(steps):
        if step.source is None and step.new and step.new.kind == "folder":
            yield _followed(step.path, position, steps, moves), step.new


def _followed(path: Path, position: int, steps: Sequence[Step], moves: dict[Path, list[int]]) -> Path:
    while moves:
        later = [
            (moves[folder][index], folder)
            for folder in (path, *path.parents)
            if folder in moves and (index := bisect_right(moves[folder], position)) < len(moves[folder])
        ]
        if not later:
            break
        position, folder = min(later)
        path = steps[position].path / path.relative_to(folder)
    return path
