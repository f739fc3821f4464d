"""Saves a small file so that a reader, or a crash, finds either the old one or the new one."""

import os
import shutil
from pathlib import Path

from deskhand.core.ids import new_id


def write_whole(path: Path, data: bytes, *, private: bool = True) -> None:
    """Through a link, if it is one. A `private` file is for its owner alone, and any other keeps its permissions."""
    real = path.resolve()
    real.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
    draft = real.with_name(new_id("."))
    try:
        draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not private and real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
