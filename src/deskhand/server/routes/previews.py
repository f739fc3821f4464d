"""What the app draws a task's file from. No route here sends a document's own bytes."""

import asyncio
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from deskhand.core.errors import DeskhandError
from deskhand.documents.previews.views import PdfText, View
from deskhand.server.routes.files import TaskFile
from deskhand.server.service import TheService
from deskhand.workspace.spelling import printable

router = APIRouter(prefix="/tasks/{task}/preview", tags=["previews"])

Page = Annotated[int, Query(ge=1, le=10_000_000)]


async def _readable(file: TaskFile) -> Path:
    if file.is_dir():
        raise DeskhandError(f"{printable(file.name)} is a folder, which has no preview.")
    file.open("rb").close()
    return file


Readable = Annotated[Path, Depends(_readable)]


@router.get("")
async def preview_file(
    service: TheService,
    file: Readable,
    page: Page = 1,
    sheet: Annotated[int | None, Query(ge=0)] = None,
    as_text: bool = False,
) -> View:
    """A page or a sheet past the end gives the last one."""
    return await asyncio.to_thread(service.previews.view, file, sheet=sheet, page=page, as_text=as_text)


@router.get("/package", response_class=Response)
async def preview_package(service: TheService, file: Readable, pages: Page = 1) -> Response:
    """A Word or PowerPoint file without its macros, media and outside references."""
    data = await asyncio.to_thread(service.previews.package, file, pages)
    return Response(data, media_type="application/zip")


@router.get("/picture", response_class=Response)
async def preview_picture(
    service: TheService,
    file: Readable,
    page: Page = 1,
    part: str | None = None,
    width: Annotated[int, Query(ge=16, le=4_000)] = 1_600,
) -> Response:
    """A page of a PDF or a TIFF, or with `part` a workbook's figure."""
    data = await asyncio.to_thread(service.previews.picture, file, page=page, part=part, width=width)
    return Response(data, media_type="image/png")


@router.get("/decoded")
async def preview_decoded(service: TheService, file: Readable) -> str:
    """A text file in one piece, whatever its encoding."""
    return await asyncio.to_thread(service.previews.decoded, file)


@router.get("/text")
async def preview_pdf_text(service: TheService, file: Readable, page: Page = 1) -> list[PdfText]:
    return await asyncio.to_thread(service.previews.pdf_text, file, page)
