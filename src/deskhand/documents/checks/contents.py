"""What a finished file holds, as far as the checks care: its visible text, broken references and error cells."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

from lxml import etree, html

from deskhand.core.errors import DeskhandError

BOX = "\0"
"""Stands in the text for characters that are known to be drawn as boxes."""

_MAX_UNPACKED_BYTES = 2 << 30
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
    except (zipfile.BadZipFile, zlib.error, KeyError, etree.XMLSyntaxError) as error:
        raise UnreadableError(f"{error}.") from None


def _package(package: zipfile.ZipFile, root: str) -> Contents:
    names = package.namelist()
    present = {name.lower() for name in names}
    main = next((t for t in _targets(package, "").values() if t and _root_name(package, t) == root), None)
    if main is None or "[content_types].xml" not in present:
        raise UnreadableError(f"it holds no {root}.")
    if len(present) < len(names):
        raise UnreadableError("two of its parts have the same name.")
    related = _targets(package, main)
    sheets = {
        related.get(identifier): sheet.get("name")
        for sheet in (_elements(package, main, "{*}sheet") if root == "workbook" else ())
        for identifier in _references(sheet)
    }
    text: list[str] = []
    missing: list[str] = []
    errors: list[str] = []
    for name in (name for name in names if name.endswith((".xml", ".rels"))):
        targets = _targets(package, name)
        missing += [target for target in targets.values() if target and target.lower() not in present]
        for element in _elements(package, name, "{*}p", "{*}si", "{*}row", "{*}blip"):
            if etree.QName(element).localname == "blip":
                missing += [f"an image in {name}" for key in _references(element) if key not in targets]
                continue
            if name.startswith(_TEXT_PARTS) and (words := _words(element)):
                text.append(words)
            if name in sheets:
                cells = (cell for cell in element if cell.get("t") == "e")
                errors += [f"{sheets[name]}!{cell.get('r')} ({cell.findtext('{*}v')})" for cell in cells]
            element.clear()
    return Contents("\n".join(text), missing, errors if root == "workbook" else None)


def _elements(package: zipfile.ZipFile, name: str, *tags: str) -> Iterator[etree._Element]:
    with package.open(name) as part:
        for _, element in etree.iterparse(part, tag=tags, resolve_entities=False):
            yield element


def _root_name(package: zipfile.ZipFile, name: str) -> str | None:
    if not name.endswith(".xml") or name not in package.NameToInfo:
        return None
    with package.open(name) as part:
        _, root = next(etree.iterparse(part, events=("start",), resolve_entities=False))
        return etree.QName(root).localname


def _targets(package: zipfile.ZipFile, name: str) -> dict[str, str | None]:
    """A part's relationships, by id. One that leads outside the package has no target."""
    folder, file = posixpath.split(name)
    listing = posixpath.join(folder, "_rels", f"{file}.rels")
    if listing not in package.NameToInfo:
        return {}
    return {
        link.get("Id", ""): None
        if link.get("TargetMode") == "External" or link.get("Target", "").startswith("#")
        else posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
        for link in _elements(package, listing, "{*}Relationship")
    }


def _references(element: etree._Element) -> list[str]:
    return [value for key, value in element.items() if "/relationships}" in key and value]


def _words(element: etree._Element) -> str:
    """A paragraph's or a row's text, whole across runs. Code is left out, since braces belong there."""
    if any("Code" in value for style in element.iter("{*}pStyle") for value in style.values()):
        return ""
    return ("\n" if etree.QName(element).localname == "row" else "").join(
        text.text or "" for text in element.iter("{*}t")
    )


def _pdf(data: bytes) -> Contents:
    import pypdfium2  # type: ignore[import-untyped]

    try:
        with pypdfium2.PdfDocument(data) as document:
            return Contents("\n".join(_page_text(page.get_textpage()) for page in document))
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(str(error)) from None


def _page_text(page: Any) -> str:
    """pdfium leaves a character that is drawn as a box out of the text, and gives it the code 0."""
    from pypdfium2.raw import FPDFText_GetUnicode  # type: ignore[import-untyped]

    has_box = any(FPDFText_GetUnicode(page, n) == 0 for n in range(page.count_chars()))
    return str(page.get_text_bounded()) + BOX * has_box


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
