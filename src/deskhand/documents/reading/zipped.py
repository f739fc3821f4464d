"""Zip files, told apart by what is inside."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.documents.reading import markup, notation
from deskhand.documents.reading.archive import Archive
from deskhand.documents.reading.extract import DAMAGED
from deskhand.documents.reading.kinds import claims_to_be_document
from deskhand.documents.reading.ooxml.package import Part, properties


def read(path: Path) -> Iterator[str]:
    with zipfile.ZipFile(path) as file:
        archive = Archive(file)
        if main := Part(archive).first("officeDocument"):
            yield from office(main)
        elif "META-INF/container.xml" in archive:
            from deskhand.documents.reading import books

            yield from books.read(archive)
        elif "content.xml" in archive or "encrypted-package" in archive:
            from deskhand.documents.reading.opendocument import document

            yield from document.read(archive)
        elif claims_to_be_document(path):
            raise DeskhandError(DAMAGED)
        else:
            yield from archive.listing()


def office(main: Part) -> Iterator[str]:
    match "binary" if main.name.endswith(".bin") else main.root is not None and markup.name(main.root):
        case "document" | "wordDocument":
            from deskhand.documents.reading.ooxml import word

            yield from word.read(main)
        case "presentation":
            from deskhand.documents.reading.ooxml import slides

            yield from slides.read(main)
        case "workbook":
            from deskhand.documents.reading.ooxml import workbook

            yield from workbook.read(main)
        case "binary":
            from deskhand.documents.reading.ooxml import binary_workbook

            yield from binary_workbook.read(main)
        case _:
            raise DeskhandError(DAMAGED)
    for project in main.related("vbaProject"):
        from deskhand.documents.reading.compound import macro_modules

        yield from notation.aside("Macros, not run", [", ".join(macro_modules(main.archive.read(project.name)))])
    yield from properties(Part(main.archive))
