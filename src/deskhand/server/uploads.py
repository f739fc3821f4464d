"""Files that a browser has sent for a message that is still being written."""

import asyncio
import os
import re
import shutil
import time
from collections.abc import AsyncIterable, Iterable
from pathlib import Path

from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.core.ids import new_id
from deskhand.core.values import Value
from deskhand.runtime.attachments import MAX_ATTACHMENT_BYTES

_KEPT_SECONDS = 14 * 24 * 3600
_NAME_BYTES = 200
_UNPORTABLE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


class Upload(Value):
    id: str
    name: str
    size: int


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def receive(self, name: str, chunks: AsyncIterable[bytes], announced_size: int = 0) -> Upload:
        """Keeps all of the file or none."""
        _check_size(name, announced_size)
        folder = self._folder / new_id("u")
        folder.mkdir(mode=0o700, parents=True)
        path = folder / _file_name(name)
        try:
            with path.open("wb") as file:
                async for chunk in chunks:
                    _check_size(name, file.tell() + len(chunk))
                    await asyncio.to_thread(file.write, chunk)
                return Upload(id=folder.name, name=path.name, size=file.tell())
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    def path(self, upload: str) -> Path:
        if upload.isalnum() and (path := next((self._folder / upload).glob("*"), None)):
            return path
        raise NotFoundError("An attached file is no longer here. Remove it from the message, and attach it again.")

    def discard(self, paths: Iterable[Path]) -> None:
        for path in paths:
            shutil.rmtree(path.parent, ignore_errors=True)

    def prune(self) -> None:
        """Drops the files of drafts that were never sent."""
        self.discard([path for path in self._folder.glob("*/*") if path.stat().st_mtime < time.time() - _KEPT_SECONDS])


def _check_size(name: str, size: int) -> None:
    if size > MAX_ATTACHMENT_BYTES:
        raise DeskhandError(f"{name} is over {MAX_ATTACHMENT_BYTES >> 20} MB. Add its folder to the task instead.")


def _file_name(name: str) -> str:
    stem, suffix = os.path.splitext(_UNPORTABLE.sub("_", name).rstrip(". ") or "file")  # noqa: PTH122
    suffix = suffix[:12]
    return stem.encode()[:_NAME_BYTES].decode(errors="ignore") + suffix
