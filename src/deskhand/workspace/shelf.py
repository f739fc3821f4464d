"""One changeset's folder in the undo store.

It holds `changeset.json`, `progress`, and for change N the files `N.after` (what the change puts in place) and
`N.before` (what it displaced, for as long as that is displaced).
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, cast

from deskhand.core.changes import Changeset
from deskhand.workspace import disk

Side = Literal["before", "after"]
Stage = Literal["preparing", "stepping", "carrying"]
Phase = Literal["waiting", "applying", "applied", "reverting", "reverted", "expired"]


class Progress(NamedTuple):
    phase: Phase
    step: int = 0
    """While applying or reverting: the steps before this one are in force, those after it are not, and it may be."""
    stage: Stage = "stepping"
    """Preparing: no step has begun. Carrying: the step is a move across devices, and has begun."""

    def encode(self) -> bytes:
        # Always one length, so that a single write in place replaces it, even on a full disk.
        return f"{self.phase} {self.step} {self.stage}".ljust(39).encode() + b"\n"


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def slot(self, index: int, side: Side) -> Path:
        return self.folder / f"{index}.{side}"

    @property
    def observed(self) -> Path:
        """Exists if a command made the changes itself, so that what was not copied beforehand is gone."""
        return self.folder / "observed"

    def seal(self, changes: Changeset) -> None:
        """The draft is complete, and waits to be applied."""
        (self.folder / "changeset.json").write_text(changes.model_dump_json(), encoding="utf-8")
        disk.sync(list(self.folder.iterdir()))
        self._progress.write_bytes(Progress("waiting").encode())
        disk.sync([self._progress, self.folder, self.folder.parent])

    def changeset(self) -> Changeset:
        return Changeset.model_validate_json((self.folder / "changeset.json").read_bytes())

    def progress(self) -> Progress | None:
        """None for a draft that was never finished, and for a changeset that is gone."""
        try:
            phase, step, stage = self._progress.read_text(encoding="ascii").split()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        return Progress(cast(Phase, phase), int(step), cast(Stage, stage))

    def mark(self, progress: Progress) -> None:
        with self.marking() as mark:
            mark(progress)

    @contextlib.contextmanager
    def marking(self) -> Iterator[Callable[[Progress], None]]:
        """Each mark outlives the process at once. The last is flushed to the disk."""
        with self._progress.open("r+b", buffering=0) as file:

            def mark(progress: Progress) -> None:
                file.seek(0)
                file.write(progress.encode())

            yield mark
            os.fsync(file.fileno())

    def last_used(self) -> float:
        return (self._progress if self._progress.exists() else self.folder).stat().st_mtime

    def size(self) -> int:
        with os.scandir(self.folder) as entries:
            return sum(entry.stat(follow_symlinks=False).st_size for entry in entries)

    def remove(self) -> None:
        disk.remove(self._progress)  # First, so that what a crash leaves is never taken for a whole changeset.
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _progress(self) -> Path:
        return self.folder / "progress"
