"""Undo and redo of a task's changes. Each changeset goes back whole or not at all."""

from deskhand.core import events as e
from deskhand.core.errors import ConflictError, DeskhandError, NotFoundError, explain
from deskhand.runtime.calls import Calls
from deskhand.runtime.journal import Journal
from deskhand.runtime.parts import Parts
from deskhand.runtime.threads import uninterrupted


async def undo(
    parts: Parts, task: str, *, call: str | None = None, redo: bool = False, by: str
) -> list[e.UndoFinished]:
    """Of one call, or of every call, latest first. A conflict in one changeset does not hold the others back."""
    journal = parts.journal(task)
    state = journal.state
    with parts.locks.claim(task) as ours:
        if not ours:
            raise ConflictError(f"Task {task} is working. Stop it first.")
        journal.catch_up()
        reports = [await finish_undo(parts, journal, state.undoing)] if state.undoing else []
        if interrupted := state.interrupted_call:
            await Calls(parts, journal).recover(interrupted)
        if call is not None and call not in state.applied:
            raise NotFoundError(f"Call {call} changed no files in task {task}. `deskhand show {task}` lists its calls.")
        due = [made_by for made_by, made in state.applied.items() if made.undone == redo and call in (None, made_by)]
        for made_by in due if redo else reversed(due):
            journal.append(started := e.UndoStarted(call=made_by, redo=redo, by=by), sync=True)
            reports.append(await finish_undo(parts, journal, started))
        return reports


async def finish_undo(parts: Parts, journal: Journal, started: e.UndoStarted) -> e.UndoFinished:
    made = journal.state.applied[started.call]
    finished = e.UndoFinished(call=started.call, redo=started.redo, by=started.by, summary=made.preview.summary)
    try:
        in_trash = await uninterrupted(lambda: (parts.undo.apply if started.redo else parts.undo.revert)(made.changes))
    except (DeskhandError, OSError) as error:
        journal.append(finished := finished.model_copy(update={"conflict": explain(error)}))
    else:
        note = parts.prompts.note("undo", call=started.call, redo=started.redo, summary=finished.summary)
        journal.append(
            finished := finished.model_copy(update={"in_trash": in_trash}), e.Noted(reason="undo", text=note)
        )
    return finished
