"""Undo and redo of a task's changes. Each changeset goes back whole or not at all."""

from deskhand.core import events as e
from deskhand.core.errors import ConflictError, DeskhandError, NotFoundError, explain
from deskhand.core.history import without_our_tags
from deskhand.runtime.calls import Calls
from deskhand.runtime.journal import Journal
from deskhand.runtime.parts import Parts
from deskhand.runtime.threads import uninterrupted


async def undo(
    parts: Parts, task: str, *, call: str | None = None, redo: bool = False, by: str
) -> list[e.UndoFinished]:
    """Of one call, or of all the task's and its children's, latest first. A conflict in one holds no other back."""
    with parts.locks.claim(parts.store.tasks.get(task).lead or task, patient=True) as ours:
        if not ours:
            raise ConflictError(f"Task {task} is working. Stop it first.")
        family = [parts.journal(member) for member in [task, *parts.store.tasks.children(task)]]
        reports = []
        for journal in family:
            if journal.state.undoing:
                reports.append(await finish_undo(parts, journal, journal.state.undoing))
            if interrupted := journal.state.interrupted_call:
                await Calls(parts, journal).recover(interrupted)
        made = [
            (each, by_call, journal)
            for journal in family
            for by_call, each in journal.state.applied.items()
            if call in (None, by_call)
        ]
        if call is not None and not made:
            raise NotFoundError(f"Call {call} changed no files in task {task}. `deskhand show {task}` lists its calls.")
        for applied, by_call, journal in sorted(made, key=lambda entry: entry[0].seq, reverse=not redo):
            if applied.undone == redo:
                journal.append(started := e.UndoStarted(call=by_call, redo=redo, by=by), sync=True)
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
        note = parts.prompts.note(
            "undo", call=started.call, redo=started.redo, summary=without_our_tags(finished.summary)
        )
        journal.append(
            finished := finished.model_copy(update={"in_trash": in_trash}), e.Noted(reason="undo", text=note)
        )
    return finished
