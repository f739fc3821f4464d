"""A task's files. A path reaches only what the task itself may read, and nothing served here can run as our page."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import click
from fastapi import APIRouter, Depends, Header, Query, Request
from fastapi.responses import FileResponse

from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.core.values import Text, Value
from deskhand.server.access import is_this_machine
from deskhand.server.service import TheApp, TheService
from deskhand.server.uploads import Upload
from deskhand.workspace.folders import Folders
from deskhand.workspace.spelling import printable

router = APIRouter(tags=["files"])

_PICTURES = {
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
}
_OPENABLE = {
    *_PICTURES.keys() - {".svg"},
    *(".docx", ".doc", ".odt", ".rtf", ".xlsx", ".xls", ".ods", ".pptx", ".ppt", ".odp", ".pdf", ".epub"),
    *(".txt", ".md", ".csv", ".tsv", ".json", ".log", ".html", ".htm", ".eml", ".msg", ".ics"),
    *(".heic", ".tiff", ".mp3", ".wav", ".m4a", ".mp4", ".mov", ".zip"),
}
"""To open any other kind, such as a script or a shortcut that a model wrote, might be to run it."""
_INERT = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}


class FileInfo(Value):
    name: Text
    location: Text
    folder: bool
    size: int
    modified: datetime
    openable: bool


async def _task_file(app: TheApp, task: str, path: str) -> Path:
    folders = Folders(app.store.tasks.get(task).setup.folders, app.home.task(task), app.home.root)
    found = folders.resolve(path)
    if not (found.is_file() or found.is_dir()):
        raise NotFoundError(f"{folders.display(found)} is not there. It may have been moved, deleted or undone.")
    return found


TaskFile = Annotated[Path, Depends(_task_file)]
"""For a route with `{task}` in its address: what its `path` parameter names, checked."""


@router.get("/tasks/{task}/file/info")
async def describe_file(file: TaskFile) -> FileInfo:
    status = file.stat()
    return FileInfo(
        name=printable(file.name),
        location=printable(str(file)),
        folder=file.is_dir(),
        size=status.st_size,
        modified=datetime.fromtimestamp(status.st_mtime, UTC),
        openable=_is_openable(file),
    )


@router.get("/tasks/{task}/file", response_class=FileResponse)
async def read_file(file: TaskFile) -> FileResponse:
    """Always as a download. It takes `Range`."""
    if file.is_dir():
        raise DeskhandError(f"{printable(file.name)} is a folder. Name a file in it.")
    file.open("rb").close()  # Once the reply has begun, it is too late to say that the file is locked.
    media_type = _PICTURES.get(file.suffix.lower(), "application/octet-stream")
    return FileResponse(file, headers=_INERT, media_type=media_type, filename=printable(file.name))


@router.post("/tasks/{task}/file/open", status_code=204)
async def open_file(request: Request, file: TaskFile, reveal: bool = False) -> None:
    """Opens it in its usual program on the server's machine, or shows it in its folder."""
    if not (request.client and is_this_machine(request.client.host)):
        raise DeskhandError("The file is on another machine. Download it instead.")
    if not reveal and not _is_openable(file):
        raise DeskhandError(f"Opening {printable(file.name)} could run it. Show it in its folder instead.")
    if await asyncio.to_thread(click.launch, str(file), locate=reveal):
        raise DeskhandError("This machine has no program to open it with. Download it instead.")


@router.post(
    "/uploads",
    openapi_extra={"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}},
)
async def upload_file(
    service: TheService,
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=1000)],
    content_length: Annotated[int, Header(include_in_schema=False)] = 0,
) -> Upload:
    """The body is the file. Give the id in a message's `uploads`."""
    return await service.uploads.receive(name, request.stream(), content_length)


def _is_openable(file: Path) -> bool:
    # A folder is not, since on macOS an application is one.
    return file.is_file() and file.suffix.lower() in _OPENABLE
