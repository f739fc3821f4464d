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
    folder_moves, carried = _whole_folders(differences, sources, retyped | in_the_way)
    sources = {path: source for path, source in sources.items() if path not in carried} | folder_moves
    folders -= carried
    # What a move lands on may itself have moved on, as when files are renumbered. That move must be made first.
    moves = [
        *(Step(path, source) for path, source in reversed(sources.items()) if source in after),
        *(Step(path, source) for path, source in sources.items() if source not in after),
    ]
    return [
        *map(Step, sorted(in_the_way, reverse=True)),
        *map(Step, sorted(folders)),
        *moves,
        *map(Step, sorted(after.keys() - folders - sources.keys() - carried)),
        *map(Step, sorted(before.keys() - after.keys() - in_the_way - set(sources.values()) - carried, reverse=True)),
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


def _whole_folders(
    differences: Differences, sources: dict[Path, Path], excluded: set[Path]
) -> tuple[dict[Path, Path], set[Path]]:
    """The folders that moved with all that was in them, and every path on either side that those moves account for."""
    before, after = differences.before, differences.after
    names: dict[Path, set[str]] = defaultdict(set)
    for path in (*before, *after) if sources else ():
        names[path.parent].add(path.name)

    def carried_by(source: Path, path: Path) -> set[Path] | None:
        if source in after or path in before or source in excluded or source not in before or path not in after:
            return None
        old, new = before[source].node, after[path].node
        if (old.kind, old.mode, names[source]) != (new.kind, new.mode, names[path]):
            return None
        if old.kind != "folder":
            return {source, path} if sources.get(path) == source else None
        carried = {source, path}
        for name in names[source]:
            if (inner := carried_by(source / name, path / name)) is None:
                return None
            carried |= inner
        return carried

    candidates = {pair for path, source in sources.items() for pair in zip(source.parents, path.parents, strict=False)}
    moves: dict[Path, Path] = {}
    accounted: set[Path] = set()
    for source, path in sorted(candidates):
        if source not in accounted and (carried := carried_by(source, path)):
            moves[path] = source
            accounted |= carried
    return moves, accounted
