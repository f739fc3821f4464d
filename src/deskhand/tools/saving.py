"""Propose saving a file, under the rule that nothing is overwritten unseen."""

from collections.abc import Iterable
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.results import Fact, Result, Seen
from deskhand.tools.context import ToolContext
from deskhand.workspace.draft import Draft
from deskhand.workspace.versions import seen_after, version_of


def save(
    ctx: ToolContext,
    path: Path,
    content: bytes | Path,
    text: str,
    *,
    notes: Iterable[str] = (),
    facts: Iterable[Fact] = (),
    based_on: str | None = None,
) -> Result:
    """The result that saves `content` at `path`, which comes from `ctx.folders.resolve(..., write=True)`.

    `text` is for the model and `notes` are for the card. An edit in place overwrites nothing unseen, so it needs no
    earlier read: it passes as `based_on` the `version_of(path)` that it took before opening the file.
    """
    with ctx.undo.draft(ctx.task) as draft:
        refuse_read_only(ctx, draft, path)
        if based_on is None:
            refuse_unseen(ctx, path)
        elif version_of(path) != based_on:
            raise DeskhandError(f"{ctx.folders.display(path)} changed while it was being edited. Try again.")
        draft.write(path, content)
        changes = draft.finish(notes)
    if changes is None:
        return Result(text=f"{ctx.folders.display(path)} already has exactly this content.", facts=tuple(facts))
    seen = seen_after(changes, ctx.seen, written=based_on is None)
    return Result(text=text, changes=changes, facts=(*seen, *facts))


def refuse_unseen(ctx: ToolContext, path: Path) -> None:
    """`save` does this too. Call it first to spare slow work whose result could not be saved."""
    version = version_of(path)
    if version is None or ctx.seen.get(path) == version or path.stat().st_size == 0 or ctx.folders.is_scratch(path):
        return
    name = ctx.folders.display(path)
    if path in ctx.seen:
        raise DeskhandError(f"{name} has changed since you last read it. Read it again, and keep those changes.")
    raise DeskhandError(f"{name} already exists and you have not read it. Read it first, or choose another name.")


def refuse_read_only(ctx: ToolContext, draft: Draft, path: Path) -> None:
    """Replacing a file by renaming would get round its read-only mark."""
    node = draft.node(path)
    if node and node.kind == "file" and not node.mode & 0o222:
        raise DeskhandError(f"{ctx.folders.display(path)} is marked read-only. Save under another name.")


def seen_now(path: Path) -> tuple[Seen, ...]:
    """The fact for a file that is about to be read. Taken before reading, it can only err towards asking again."""
    version = version_of(path)
    return (Seen(path=path, version=version),) if version else ()
