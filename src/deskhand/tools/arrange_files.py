"""Tools that move and delete."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from deskhand.core.effects import Propose
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Result
from deskhand.core.tool import tool
from deskhand.tools.context import ToolContext
from deskhand.workspace.draft import Draft
from deskhand.workspace.spelling import folded
from deskhand.workspace.steps import is_folder
from deskhand.workspace.versions import seen_after

_NAMED = 20


class Move(BaseModel, extra="forbid"):
    source: str
    destination: str


@tool(effects=lambda args: [Propose()])
def move_files(ctx: ToolContext, moves: list[Move]) -> Result:
    """Move or rename files and folders, all in one call. A destination ending in / is a folder to move into."""
    with ctx.undo.draft(ctx.task) as draft:
        pairs = _pairs(ctx, moves)
        for source, destination in _ordered(pairs, draft):
            if is_folder(draft.node(source)):
                ctx.folders.check_removable(source)
            draft.move(source, destination)
        changes = draft.finish()
    if changes is None:
        return Result(text="Nothing to move: everything is where it should be.")
    show = ctx.folders.display
    moved = _listed([f"{show(source)} -> {show(destination)}" for source, destination in pairs])
    replaced = [show(change.path) for change in changes.changes if change.source and change.before]
    warning = f"\nEach of these replaced another file of that name. Tell the user:\n{_listed(replaced)}"
    text = f"Moved {len(pairs):,}:\n{moved}{warning if replaced else ''}"
    return Result(text=text, changes=changes, facts=seen_after(changes, ctx.seen))


@tool(effects=lambda args: [Propose()])
def delete_files(ctx: ToolContext, paths: list[str]) -> Result:
    """Delete files, or folders with all in them. No wildcards. The user can undo it."""
    targets = dict.fromkeys(_entry(ctx, path) for path in paths)
    if absent := [ctx.folders.display(target) for target in targets if not os.path.lexists(target)]:
        raise DeskhandError(f"Not found: {', '.join(absent[:_NAMED])}. Nothing was deleted. Look with list_files.")
    with ctx.undo.draft(ctx.task) as draft:
        for target in targets:
            if ctx.stopping.is_set():
                raise DeskhandError("Stopped. Nothing was deleted.")
            if not any(parent in targets for parent in target.parents):
                if is_folder(draft.node(target)):
                    ctx.folders.check_removable(target)
                draft.delete(target)
        changes = draft.finish()
    if changes is None:
        return Result(text="Nothing to delete: no paths were given.")
    files = sum(not is_folder(change.before) for change in changes.changes)
    names = _listed([ctx.folders.display(target) for target in targets])
    return Result(text=f"Deleted ({files:,} in all, not counting folders):\n{names}", changes=changes)


def _entry(ctx: ToolContext, text: str) -> Path:
    """A link is moved or deleted itself, never what it points to."""
    return ctx.folders.resolve(text, write=True, follow=False)


def _pairs(ctx: ToolContext, moves: Sequence[Move]) -> list[tuple[Path, Path]]:
    named = {(_entry(ctx, move.source), _entry(ctx, move.destination)): move for move in moves}
    sources = {source for source, _ in named}
    uses = Counter(destination for _, destination in named)
    pairs = []
    for (source, destination), move in named.items():
        text = move.destination
        renamed = folded(str(source)) == folded(str(destination)) or (source.is_dir() and destination in sources)
        # "old/" to "new/" renames the folder, as mv does, unless more is moved there.
        alone = move.source.endswith(("/", os.sep)) and uses[destination] == 1 and not destination.exists()
        into = text.endswith(("/", os.sep)) and source != destination and not alone
        if into or (destination.is_dir() and not renamed):
            destination = ctx.folders.check(ctx.folders.resolve(text) / source.name, write=True)
        elif uses[destination] > 1 and source.suffix and not destination.suffix:
            raise DeskhandError(f"Several files would all be renamed to {text}. For a folder, write {text}/")
        pairs.append((source, destination))
    return [pair for pair in dict.fromkeys(pairs) if str(pair[0]) != str(pair[1])]


def _ordered(pairs: Sequence[tuple[Path, Path]], draft: Draft) -> Iterator[tuple[Path, Path]]:
    """As given, except that a file makes way before another takes its name: renumbering and swapping lose nothing."""
    waiting = dict(enumerate(pairs))
    by_source = {source: index for index, (source, _) in reversed(waiting.items())}
    for first in range(len(pairs)):
        if first not in waiting:
            continue
        chain = [waiting.pop(first)]
        while (blocker := by_source.get(chain[-1][1], -1)) in waiting and draft.node(chain[-1][1]):
            chain.append(waiting.pop(blocker))
        source, destination = chain[0]
        if len(chain) > 1 and chain[-1][1] == source:
            aside = source.with_name(f"{source.name[:60]}.swapping")
            while draft.node(aside):
                aside = aside.with_name(f"{aside.name}~")
            yield source, aside
            chain[0] = aside, destination
        yield from reversed(chain)


def _listed(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _NAMED:,} more"] if len(lines) > _NAMED else []
    return "\n".join([*lines[:_NAMED], *more])
