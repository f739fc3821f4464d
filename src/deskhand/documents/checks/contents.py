"""What a finished file holds, as far as the checks care: its visible text, broken references and error cells."""

import ctypes
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from lxml import etree, html

from deskhand.core.errors import DeskhandError
from deskhand.documents.office.archive import Archive
from deskhand.documents.office.markup import Element, name_of
from deskhand.documents.office.parts import Part

BOX = "\0"
"""Stands in the text for characters that are known to be drawn as boxes."""

_MAX_UNPACKED_BYTES = 2 << 30
_CODE = re.compile("Code|Consolas|DejaVuSansMono")
"""The names of the styles and fonts that code is set in."""
_TEXT_PARTS = (
    *("word/document", "word/header", "word/footer", "word/footnotes", "word/endnotes"),
    *("ppt/slides/", "ppt/notesSlides/", "xl/sharedStrings", "xl/worksheets/"),
)


class UnreadableError(DeskhandError):
    """The bytes are not a whole document of the kind that the name promises."""


@dataclass(frozen=True)
class Contents:
    text: str = ""
    missing: list[str] | None = None
    """Images and parts that are referred to and absent. None where the format cannot tell."""
    errors: list[str] | None = None
    """Cells that hold an error, as "Sheet!A1 (#REF!)". None outside workbooks."""


def _office(root: str, data: bytes) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(entry.file_size for entry in package.infolist()) > _MAX_UNPACKED_BYTES:
                raise UnreadableError("it unpacks to more than 2 GB.")
            return _package(package, root)
    except DeskhandError as error:
        raise UnreadableError(str(error)) from None
    except (zipfile.BadZipFile, zlib.error, KeyError, etree.XMLSyntaxError) as error:
        raise UnreadableError(f"{error}.") from None


def _package(package: zipfile.ZipFile, root: str) -> Contents:
    archive, names = Archive(package), package.namelist()
    main = Part(archive).first("officeDocument")
    if main is None or _root_name(main) != root or "[Content_Types].xml" not in archive:
        raise UnreadableError(f"it holds no {root}.")
    if len({name.lower() for name in names}) < len(names):
        raise UnreadableError("two of its parts have the same name.")
    sheets = {part.name: sheet.get("name") for sheet in _elements(main, "{*}sheet") if (part := main.follow(sheet))}
    text: list[str] = []
    missing: list[str] = []
    errors: list[str] = []
    for part in (Part(archive, name) for name in names if name.endswith((".xml", ".rels"))):
        missing += part.lost()
        for element in _elements(part, "{*}p", "{*}si", "{*}row", "{*}blip"):
            if name_of(element) == "blip":
                missing += [
                    f"an image in {part.name}" for key in _references(element) if not part.has_relationship(key)
                ]
                continue
            if part.name.startswith(_TEXT_PARTS) and (words := _words(element)):
                text.append(words)
            if part.name in sheets:
                cells = (cell for cell in element if cell.get("t") == "e")
                errors += [f"{sheets[part.name]}!{cell.get('r')} ({cell.findtext('{*}v')})" for cell in cells]
            element.clear()
    return Contents("\n".join(text), missing, errors if root == "workbook" else None)


def _elements(part: Part, *tags: str) -> Iterator[Element]:
    with part.archive.open(part.name) as stream:
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False):
            yield element


def _root_name(part: Part) -> str:
    with part.archive.open(part.name) as stream:
        _, root = next(etree.iterparse(stream, events=("start",), resolve_entities=False))
        return name_of(root)


def _references(element: Element) -> list[str]:
    return [value for key, value in element.items() if "/relationships}" in key and value]


def _words(element: Element) -> str:
    """A paragraph's or a row's text, whole across runs. Code is left out, since braces belong there."""
    if _is_code(element, "{*}pPr/{*}pStyle"):
        return ""
    if name_of(element) == "p":
        for run in [run for run in element.iter("{*}r") if _is_code(run, "{*}rPr/*")]:
            run.clear()
    return ("\n" if name_of(element) == "row" else "").join(text.text or "" for text in element.iter("{*}t"))


def _is_code(element: Element, settings: str) -> bool:
    return any(_CODE.search(value) for setting in element.iterfind(settings) for value in setting.values())


def _pdf(data: bytes) -> Contents:
    import pypdfium2  # type: ignore[import-untyped]

    try:
        with pypdfium2.PdfDocument(data) as document:
            return Contents("\n".join(_page_text(page.get_textpage()) for page in document))
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(str(error)) from None


def _page_text(page: Any) -> str:
    """Without code. pdfium leaves a character that is drawn as a box out of the text, and gives it the code 0."""
    from pypdfium2 import raw

    font, text = ctypes.create_string_buffer(200), []
    for n in range(page.count_chars()):
        font.value = b""
        raw.FPDFText_GetFontInfo(page, n, font, len(font), None)
        character = chr(raw.FPDFText_GetUnicode(page, n))
        text.append(" " if character != BOX and _CODE.search(font.value.decode("latin-1")) else character)
    # A character beyond the basic plane comes as two halves.
    return "".join(text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _html(data: bytes) -> Contents:
    from deskhand.documents.text import decode

    try:
        page = html.document_fromstring(decode(data).text.encode(), html.HTMLParser(encoding="utf-8"))
    except (etree.ParserError, DeskhandError) as error:
        raise UnreadableError(str(error)) from None
    etree.strip_elements(page, "script", "style", "pre", "code", with_tail=False)
    return Contents(page.text_content(), ["an image with no source" for img in page.iter("img") if not img.get("src")])


READERS: dict[str, Callable[[bytes], Contents]] = {
    **dict.fromkeys((".docx", ".docm", ".dotx"), partial(_office, "document")),
    **dict.fromkeys((".pptx", ".pptm", ".potx"), partial(_office, "presentation")),
    **dict.fromkeys((".xlsx", ".xlsm", ".xltx"), partial(_office, "workbook")),
    **dict.fromkeys((".html", ".htm"), _html),
    ".pdf": _pdf,
}
