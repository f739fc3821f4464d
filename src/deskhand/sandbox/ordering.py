"""Turns differences into steps that can be made one after another, and finds the moves among them."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand.sandbox.differences import Differences, Entry

Likeness = Callable[[Path, Entry], Hashable]

# Among files of equal content, the likeliest pairs choose first.
RENAMED: tuple[Likeness, ...] = (
    lambda path, entry: (entry.identity, entry.node.mode, entry.node.mtime_ns, path.name),
    lambda path, entry: (entry.identity, entry.node.mode, entry.node.mtime_ns),
)
# Two empty files need a name in common too.
RENAMED_OR_COPIED: tuple[Likeness, ...] = (*RENAMED, lambda path, entry: (entry.identity, entry.node.size or path.name))


class Step(NamedTuple):
    """Makes `path` what it is afterwards, by moving `source` there if there is one."""

    path: Path
    source: Path | None = None


def steps_of(differences: Differences, likenesses: Sequence[Likeness]) -> list[Step]:
    before, after = differences.before, differences.after
    retyped = {path for path in before.keys() & after.keys() if before[path].node.kind != after[path].node.kind}
    in_the_way = {path for path in before if retyped and not retyped.isdisjoint(path.parents)}
    folders = {path for path, entry in after.items() if entry.node.kind == "folder"}
    sources = _moves(differences, retyped | in_the_way, likenesses)
    # What a move lands on may itself have moved on, as when files are renumbered. That move must be made first.
    moves = [
        *(Step(path, source) for path, source in reversed(sources.items()) if source in after),
        *(Step(path, source) for path, source in sources.items() if source not in after),
    ]
    return [
        *map(Step, sorted(in_the_way, reverse=True)),
        *map(Step, sorted(folders)),
        *moves,
        *map(Step, sorted(after.keys() - folders - sources.keys())),
        *map(Step, sorted(before.keys() - after.keys() - in_the_way - set(sources.values()), reverse=True)),
    ]


def _moves(differences: Differences, excluded: set[Path], likenesses: Sequence[Likeness]) -> dict[Path, Path]:
    """For each destination, its source: a file that went, where one with the same content came."""
    before, after = (
        {path: entry for path, entry in side.items() if entry.node.kind != "folder" and path not in excluded}
        for side in (differences.before, differences.after)
    )
    gone = sorted(before.keys() - after.keys())
    sizes = {entry.node.size for entry in before.values()} if gone else set()
    came = [
        path
        for path, entry in sorted(after.items())
        if entry.node.size in sizes and entry.identity and not (path in before and before[path].holds_the_same(entry))
    ]
    sizes = {after[path].node.size for path in came}
    sources: dict[Path, Path] = {}
    for likeness in likenesses:
        waiting: dict[Hashable, deque[Path]] = defaultdict(deque)
        for path in came:
            if path not in sources:
                waiting[likeness(path, after[path])].append(path)
        pending, gone = deque(gone), []
        while pending:
            source = pending.popleft()
            if before[source].node.size in sizes and (candidates := waiting[likeness(source, before[source])]):
                sources[path := candidates.popleft()] = source
                if path in before:
                    pending.append(path)
            else:
                gone.append(source)
    return sources
