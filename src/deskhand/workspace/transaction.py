"""Take a changeset's steps, forwards or backwards, all or none.

First every step is checked against a view of the disk. Then all that needs room is done: what will be displaced is
kept in the store, and what will be put in place is written under a temporary name and flushed. Only then come the
steps, each checked again and marked in the progress file. If one fails, those before it are taken back.
"""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from deskhand.core.changes import Changeset
from deskhand.core.errors import ConflictError, DeskhandError, explain
from deskhand.workspace import disk, git
from deskhand.workspace.checking import Checker, Finding
from deskhand.workspace.nodes import node_at
from deskhand.workspace.shelf import Phase, Progress, Shelf
from deskhand.workspace.steps import Step, final_folders, is_folder, steps_of
from deskhand.workspace.trash import send_to_trash
from deskhand.workspace.view import View

_NAMED_CONFLICTS = 8
_STEPS_A_VIEW = 50  # Each step looks at its own file afresh; the folders above it are looked at again this often.


def transact(shelf: Shelf, changes: Changeset, progress: Progress, *, forward: bool, max_file_bytes: int) -> list[Path]:
    """Returns the files that could not be put back, because they were too large to keep."""
    steps = steps_of(changes)
    run = _Run(shelf, steps, forward, max_file_bytes)
    try:
        run.take(progress)
    except (OSError, DeskhandError) as error:
        outcome = "Nothing was changed."
        back = _Run(shelf, steps, not forward, max_file_bytes, skip=run.needless)
        try:
            back.take(shelf.progress() or progress)
            if lost := [path for path in back.unkept if path in run.trashed]:
                outcome = f"Nothing was changed, but that {_listed(lost)} went to the system's trash."
        except (OSError, DeskhandError) as second:
            outcome = f"It stopped part-way and could not go back ({explain(second)}) No file is lost; try again."
        kind = ConflictError if isinstance(error, ConflictError) else DeskhandError
        raise kind(f"{_cause(error, run.current)} {outcome}") from error
    return run.unkept


class _Run:
    def __init__(
        self, shelf: Shelf, steps: Sequence[Step], forward: bool, max_file_bytes: int, skip: set[int] | None = None
    ) -> None:
        self._shelf = shelf
        self._forward = forward
        self._max_file_bytes = max_file_bytes
        self._steps = list(steps) if forward else [step.inverse() for step in reversed(steps)]
        self._phase: Phase = "applying" if forward else "reverting"
        self._end: Phase = "applied" if forward else "reverted"
        self._skip = skip or set()
        self._perhaps_taken: int | None = None
        self._checker = Checker(self._outgoing, max_file_bytes)
        self._anchors = _Anchors(steps)
        self._repositories_made = {
            step.path for step in steps if step.path.name == ".git" and not (step.old or step.source)
        }
        self.current: Path | None = None
        self.needless: set[int] = set()
        self.unkept: list[Path] = []
        self.trashed: set[Path] = set()

    def take(self, progress: Progress) -> None:
        if progress.phase == self._end or (progress.phase == "waiting" and not self._forward):
            return
        try:
            resuming = progress.phase in ("applying", "reverting")
            planned = self._plan(self._resume(progress) if resuming else self._steps)
            with self._shelf.marking() as mark:
                if not resuming:
                    mark(Progress(self._phase, self._steps[0].number, "preparing"))
                self._prepare(planned)
                for count, (step, _) in enumerate(planned):
                    if count % _STEPS_A_VIEW == 0:
                        view = View()
                    mark(Progress(self._phase, step.number))
                    self._take_step(step, view, mark)
                self._settle(planned)
                mark(Progress(self._end))
        except (OSError, DeskhandError):
            self._clear_temporaries()
            raise
        if not self._forward:
            self._release_kept()

    def _resume(self, progress: Progress) -> list[Step]:
        """Tidy up after a run that was cut short, in either direction. Returns the steps that remain."""
        self._clear_temporaries()
        if progress.stage == "preparing":
            return self._steps if progress.phase == self._phase else []
        remaining = self._steps[progress.step if self._forward else len(self._steps) - 1 - progress.step :]
        first = remaining[0]
        self._perhaps_taken = first.number
        if progress.stage == "carrying" and first.source:
            disk.carry(first.source, first.path, self._temporary(first).name)
        return remaining

    def _plan(self, steps: Sequence[Step]) -> list[tuple[Step, Path | None]]:
        """The steps to take, each with the place where what it displaces is now."""
        view, planned, conflicts = View(), [], []
        for step in steps:
            self.current = step.path
            if step.number in self._skip or self._spared(step):
                continue
            finding = self._checker.check(step, view)
            if finding is Finding.NEEDLESS:
                if step.number != self._perhaps_taken:
                    self.needless.add(step.number)
            elif step.needs_bytes and not os.path.lexists(self._incoming(step)):
                self.unkept.append(step.path)
            elif finding is Finding.CONFLICT:
                conflicts.append(_culprit(step, view))
            else:
                planned.append((step, view.at(step.path).origin))
                if step.source:
                    view.move(step.source, step.path)
                else:
                    view.put(step.path, step.new)
        if conflicts:
            raise _conflict(conflicts)
        return planned

    def _spared(self, step: Step) -> bool:
        """Later commits may build on git's objects, so an undo leaves them, unless the whole repository goes."""
        if self._forward or step.new is not None or not (place := git.split(step.path)):
            return False
        return git.is_object(place[1]) and place[0] not in self._repositories_made

    def _prepare(self, planned: Sequence[tuple[Step, Path | None]]) -> None:
        for step, origin in planned:
            if origin and step.old and is_folder(step.old) and step.old.mode & stat.S_IRWXU != stat.S_IRWXU:
                origin.chmod(step.old.mode | stat.S_IRWXU)
        written = []
        for step, origin in planned:
            self.current = step.path
            if origin and step.displaces_bytes and self._keep(step, origin):
                written.append(self._outgoing(step))
            if step.needs_bytes:
                written.append(self._stage(step, origin))
        disk.sync([*written, self._shelf.folder])

    def _keep(self, step: Step, origin: Path) -> bool:
        """False if the file is too large."""
        slot, partial = self._outgoing(step), self._shelf.folder / "partial"
        if os.path.lexists(slot) and not self._forward:
            return True
        if step.old and step.old.size > self._max_file_bytes:
            return False
        disk.remove(partial)
        disk.duplicate(origin, partial)
        disk.replace(partial, slot)
        return True

    def _stage(self, step: Step, replaced: Path | None) -> Path:
        assert step.new is not None
        slot, temporary = self._incoming(step), self._temporary(step)
        if not self._forward:
            disk.duplicate(slot, temporary)
        else:
            # A copy, since the slot has to stay as it is for a redo.
            if step.new.kind == "file":
                temporary.touch(0o600, exist_ok=False)
            if step.new.digest not in (disk.copy(slot, temporary), None):
                raise DeskhandError(f"The undo store's copy of {step.path} is damaged.")
            if replaced:
                disk.inherit(replaced, temporary)
        disk.stamp(temporary, step.new)
        return temporary

    def _take_step(self, step: Step, view: View, mark: Callable[[Progress], None]) -> None:
        self.current = step.path
        finding = self._checker.check(step, view)
        for path in filter(None, (step.path, step.source)):
            view.forget(path)
        if finding is Finding.CONFLICT:
            self.needless.add(step.number)  # It was not taken, so going back must pass it by.
            raise _conflict([_culprit(step, view)])
        if finding is Finding.NEEDLESS:
            self.needless.add(step.number)
            disk.remove(self._temporary(step))
        elif step.source:
            self._move(step, step.source, mark)
        elif step.removes_folder:
            step.path.rmdir()
        elif is_folder(step.new):
            step.path.mkdir(0o700, exist_ok=True)
        else:
            self._replace(step)

    def _move(self, step: Step, source: Path, mark: Callable[[Progress], None]) -> None:
        try:
            source.rename(step.path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            mark(Progress(self._phase, step.number, "carrying"))
            disk.carry(source, step.path, self._temporary(step).name)

    def _replace(self, step: Step) -> None:
        exposed = step.displaces_bytes and not os.path.lexists(self._outgoing(step)) and os.path.lexists(step.path)
        if exposed and not self._keep(step, step.path):
            send_to_trash(step.path)
            self.trashed.add(step.path)
        if step.new is None:
            disk.remove(step.path)
        else:
            disk.replace(self._temporary(step), step.path)

    def _settle(self, planned: Sequence[tuple[Step, Path | None]]) -> None:
        """Folders get their mode and time last: filling one changes its time, and its mode may forbid filling it."""
        taken = [step for step in self._steps if step.number not in self.needless and step.number not in self._skip]
        for path, node in sorted(dict(final_folders(taken)).items(), reverse=True):
            if is_folder(node_at(path)) and os.path.realpath(path) == str(path):
                disk.stamp(path, node)
        disk.sync({path.parent for step, _ in planned for path in (step.path, step.source) if path})

    def _clear_temporaries(self) -> None:
        for step in self._steps:
            if not step.source and (step.needs_bytes or step.displaces_bytes):
                with contextlib.suppress(OSError):
                    disk.remove(self._temporary(step))

    def _release_kept(self) -> None:
        """The originals are back. A second name for one, left in the store, would follow the user's next edit."""
        for step in self._steps:
            if step.needs_bytes:
                with contextlib.suppress(OSError):
                    self._incoming(step).unlink()

    def _incoming(self, step: Step) -> Path:
        return self._shelf.slot(step.change, "after" if self._forward else "before")

    def _outgoing(self, step: Step) -> Path:
        return self._shelf.slot(step.change, "before" if self._forward else "after")

    def _temporary(self, step: Step) -> Path:
        return self._anchors.of(step.path.parent) / f".deskhand-{self._shelf.folder.name[-12:]}-{step.number}.tmp"


class _Anchors:
    """For each folder, the nearest one at or above it that no step makes, moves or removes."""

    def __init__(self, steps: Sequence[Step]) -> None:
        unsteady = [step for step in steps if is_folder(step.old) != is_folder(step.new)]
        self._unsteady = {path for step in unsteady for path in (step.path, step.source) if path}
        self._known: dict[Path, Path] = {}

    def of(self, folder: Path) -> Path:
        if folder not in self._known:
            above = folder if folder == folder.parent else self.of(folder.parent)
            self._known[folder] = folder if above == folder.parent and folder not in self._unsteady else above
        return self._known[folder]


def _culprit(step: Step, view: View) -> Path:
    for path in filter(None, (step.path, step.source)):
        if gone := next((parent for parent in reversed(path.parents) if not view.at(parent).is_folder), None):
            return gone
    return step.source if step.source and view.at(step.path).node is None else step.path


def _conflict(paths: Sequence[Path]) -> ConflictError:
    return ConflictError(f"{_listed(paths)} changed in the meantime.")


def _listed(paths: Sequence[Path]) -> str:
    names = [str(path) for path in dict.fromkeys(paths)]
    more = f" and {len(names) - _NAMED_CONFLICTS:,} more" if len(names) > _NAMED_CONFLICTS else ""
    return ", ".join(names[:_NAMED_CONFLICTS]) + more


def _cause(error: Exception, path: Path | None) -> str:
    match error:
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return f"The disk is full, at {path}. Free some space and try again."
        case PermissionError():
            return f"Permission to change {path} was denied. If it is open in another program, close it."
        case OSError(strerror=str(cause)):
            return f"Cannot change {path}: {cause}."
        case _:
            return explain(error)
