"""What a new file starts from: our own style sheets, or the user's template without the traces of its past."""

from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.resources import files
from string import Template
from typing import Any

from deskhand.core.errors import DeskhandError
from deskhand.documents.office.package import Package
from deskhand.documents.writing.tree import Document, plain

STALE_PROPERTIES = ("thumbnail", "extended-properties", "origin")
"""Parts that describe the old content: its preview, its titles and counts, and its signatures."""

_MAIN_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml",
}
_ROOTS = {
    "docx": "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}document",
    "pptx": "{http://schemas.openxmlformats.org/presentationml/2006/main}presentation",
}


def sheet(name: str, values: Mapping[str, object]) -> str:
    """A style sheet of this package, with its `$names` filled in."""
    return Template(files(__package__).joinpath(name).read_text("utf-8")).substitute(values)


def as_plain_file(template: bytes, form: str) -> bytes:
    """A template or a macro-enabled file as an ordinary docx or pptx, with no macros."""
    try:
        package = Package(template)
        if package.xml(package.main).tag == _ROOTS[form]:
            package.declare(package.main, _MAIN_TYPES[form])
            for link in package.links(package.main, "vbaProject", "keyMapCustomizations", "attachedToolbars"):
                package.detach(link)
            return package.save()
    except DeskhandError:
        pass
    kinds = "docx or dotx" if form == "docx" else "pptx or potx"
    raise DeskhandError(
        f"The template is not an ordinary {kinds} file: it may be damaged, protected by a password or in another "
        "format. Use another, or none."
    )


def drop_links(links: Any, *kinds: str) -> None:
    """Remove relationships of python-docx or python-pptx. A part that nothing leads to is not saved."""
    for key, link in list(links.items()):
        if link.reltype.rpartition("/")[2] in kinds:
            links.pop(key)


def describe(properties: Any, document: Document) -> None:
    """Fill in the core properties of python-docx or python-pptx, which refuse text of over 255 characters."""
    properties.title = plain(document.title)[:255]
    properties.subject = document.subtitle[:255]
    properties.author = properties.last_modified_by = document.author[:255]
    properties.comments = properties.keywords = ""
    properties.language = document.language
    properties.created = properties.modified = datetime.now(UTC)
    properties.revision = 1
