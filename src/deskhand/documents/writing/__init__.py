"""Makes Word, PowerPoint, PDF and HTML files from Markdown: one parse, then one renderer for each format.

Nothing here touches the user's files or the network. Images come through the caller's loader, and bytes go back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from deskhand.core.errors import DeskhandError
from deskhand.documents.writing.tree import Document

__all__ = ["Written", "create"]

_FORMATS = {".docx": "docx", ".pptx": "pptx", ".pdf": "pdf", ".html": "html", ".htm": "html"}
_MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Written:
    data: bytes
    problems: tuple[str, ...]
    """What could not be done as asked. The file is usable all the same."""


def create(name: str, markdown: str, load: Callable[[str], bytes], template: bytes | None = None) -> Written:
    """The document that `name`'s suffix asks for. `load` reads an image by the path that the Markdown gives."""
    from deskhand.documents.writing.markdown import parse

    form = _FORMATS.get(PurePath(name).suffix.lower())
    if form is None:
        raise DeskhandError(f"{name} must end in .docx, .pptx, .pdf or .html.")
    if template is not None and form not in ("docx", "pptx"):
        raise DeskhandError(
            "Only a docx or a pptx can follow a template. Leave the template out, or make one of those."
        )
    if len(markdown) > _MAX_CHARACTERS:
        raise DeskhandError(f"The Markdown is over {_MAX_CHARACTERS:,} characters. Split it into several documents.")
    problems: list[str] = []
    document = parse(markdown, load, problems, slides=form == "pptx")
    if not document.blocks and not document.title:
        raise DeskhandError("The Markdown is empty. Pass the document's whole text.")
    return Written(_render(form, name, document, template, problems), tuple(dict.fromkeys(problems)))


def _render(form: str, name: str, document: Document, template: bytes | None, problems: list[str]) -> bytes:
    """Each format's library is slow to import, so only the one that is needed is."""
    from deskhand.documents.writing.markdown import with_title

    if form == "docx":
        from deskhand.documents.writing.word.body import write_docx

        return write_docx(with_title(document), template)
    if form == "pdf":
        from deskhand.documents.writing.pdf import write_pdf

        return write_pdf(with_title(document), problems)
    if form == "pptx":
        raise DeskhandError("Slides cannot be made yet.")
    from deskhand.documents.writing.web import write_html

    return write_html(with_title(document), PurePath(name).stem)
