"""What was parsed out of files, kept on disk: private to the user, bounded in size, and shared by processes."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

_MAX_BYTES = 512 << 20
_ABANDONED_SECONDS = 24 * 3600


class Cache:
    def __init__(self, folder: Path, max_bytes: int = _MAX_BYTES) -> None:
        self._folder = folder.absolute()
        self._max_bytes = max_bytes

    def open(self, source: Path, form: str, write: Callable[[Path], None]) -> BinaryIO:
        """`source` in the named form. If that is not kept for the file as it now is, `write` fills the given path."""
        entry = self._folder / f"{_key(source, form)}.kept"
        with contextlib.suppress(FileNotFoundError):
            os.utime(entry)  # The least recently used go first.
            return entry.open("rb")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.chmod(0o700)
        self._trim()
        handle, name = tempfile.mkstemp(dir=self._folder, suffix=".part")
        os.close(handle)
        draft = Path(name)
        try:
            write(draft)
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)
        return entry.open("rb")

    def _trim(self) -> None:
        entries = []
        for path in self._folder.iterdir():
            with contextlib.suppress(OSError):  # Another process is trimming too.
                status = path.stat()
                if path.suffix == ".kept":
                    entries.append((status.st_mtime, status.st_size, path))
                elif path.suffix == ".part" and status.st_mtime < time.time() - _ABANDONED_SECONDS:
                    path.unlink()
        kept = 0
        for _, size, path in sorted(entries, reverse=True):
            kept += size
            if kept > self._max_bytes:
                with contextlib.suppress(OSError):
                    path.unlink()


def _key(source: Path, form: str) -> str:
    status = source.stat()
    identity = (str(source), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(repr((identity, form, _parser_version())).encode()).hexdigest()


@cache
def _parser_version() -> tuple[int, bool]:
    """Changes when the parsers do, or when OCR is installed or removed; so nobody has to remember to raise it."""
    newest = max(module.stat().st_mtime_ns for module in Path(__file__).parent.rglob("*.py"))
    return newest, find_spec("rapidocr") is not None
