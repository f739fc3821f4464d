"""Office documents saved as one XML file, as reporting systems export them under the names doc and xls."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from deskhand.documents.office import markup
from deskhand.documents.office.addresses import address_at
from deskhand.documents.office.archive import Archive
from deskhand.documents.office.markup import Element, attribute, find, find_all, integer
from deskhand.documents.office.parts import Part
from deskhand.documents.reading import notation, sheets, zipped
from deskhand.documents.reading.opendocument import document
from deskhand.documents.reading.sheets import Cell, Row
from deskhand.documents.text import decode


def read(path: Path) -> Iterator[str]:
    data = path.read_bytes()
    root = markup.parse(data)
    match markup.name_of(root):
        case "Workbook":
            yield from _workbook(root)
        case "wordDocument":
            yield from zipped.office(Part(_archive({"document.xml": root}), "document.xml"))
        case "package":
            parts = {attribute(part, "name") or "": find(part, "xmlData/*") for part in root}
            for main in Part(_archive(parts)).related("officeDocument"):
                yield from zipped.office(main)
        case "document" if "opendocument" in str(root.tag):
            yield from document.flat(root)
        case _:
            yield decode(data).text


def _archive(parts: dict[str, Element | None]) -> Archive:
    file = zipfile.ZipFile(io.BytesIO(), "w")
    for name, root in parts.items():
        if root is not None:
            file.writestr(name, etree.tostring(root))
    return Archive(file)


def _workbook(root: Element) -> Iterator[str]:
    for sheet in find_all(root, "Worksheet"):
        hidden = "Hidden" in markup.text(find(sheet, "WorksheetOptions/Visible"))
        yield sheets.title(attribute(sheet, "Name") or "", hidden=hidden)
        comments: list[str] = []
        yield from sheets.rows(sheet_rows(sheet, comments))
        yield from comments


def sheet_rows(sheet: Element, comments: list[str]) -> Iterator[Row]:
    number = 0
    for row in find_all(sheet, "Table/Row"):
        number = integer(attribute(row, "Index"), number + 1)
        cells, column = [], 0
        for cell in find_all(row, "Cell"):
            column = integer(attribute(cell, "Index"), column + 1)
            data = find(cell, "Data")
            text = markup.text(data)
            if attribute(data, "Type") == "DateTime":
                text = re.sub(r"(T00:00:00)?(\.0+)?$", "", text).replace("T", " ")
            cells.append(Cell(column - 1, text, attribute(cell, "Formula")))
            for note in find_all(cell, "Comment"):
                on = address_at(number - 1, column - 1)
                comments += notation.comment(attribute(note, "Author"), [markup.text(note)], on=on)
            column += integer(attribute(cell, "MergeAcross"))
        yield Row(number, cells, attribute(row, "Hidden") == "1")
        number += integer(attribute(row, "Span"))
