"""Small files that several processes share. One is parsed again only once it has changed, and is replaced whole."""

import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from deskhand.settings.whole_files import write_whole

_Parsed = TypeVar("_Parsed")
_Model = TypeVar("_Model", bound=BaseModel)


class Records:
    def __init__(self) -> None:
        self._parsed: dict[Path, tuple[object, Any]] = {}

    def read(self, path: Path, parse: Callable[[Path], _Parsed]) -> _Parsed | None:
        """The same object for as long as the file stays the same. None unless it is an ordinary file."""
        try:
            status = path.stat()
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if path not in self._parsed or self._parsed[path][0] != stamp:
            self._parsed[path] = stamp, parse(path)
        parsed: _Parsed = self._parsed[path][1]
        return parsed

    def value(self, path: Path, kind: type[_Model]) -> _Model | None:
        """A damaged file counts as a missing one."""
        with suppress(ValidationError, OSError):
            return self.read(path, lambda path: kind.model_validate_json(path.read_bytes()))
        return None

    def write(self, path: Path, text: str) -> None:
        write_whole(path, text.encode(errors="backslashreplace"))
        self._parsed.pop(path, None)
