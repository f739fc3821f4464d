"""One driver for each task, across processes. The system frees a dead process's lock at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


class Locks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def claim(self, name: str, *, patient: bool = False) -> Iterator[bool]:
        """Yields whether the lock is ours. `patient` outwaits only somebody's `is_held`, and never a driver."""
        lock = FileLock(self._folder / name)
        try:
            lock.acquire(timeout=0.1 if patient else 0)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    def is_held(self, name: str) -> bool:
        with self.claim(name) as ours:
            return not ours
