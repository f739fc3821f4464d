"""Makes Word, PowerPoint, PDF and HTML files from Markdown: one parse, then one renderer for each format.

Nothing here touches the user's files or the network. Images come through the caller's loader, and bytes go back.
Each format's library is slow to import, so only the one that is needed is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from deskhand.core.errors import DeskhandError

__all__ = ["Written", "create"]

_TEMPLATED = (".docx", ".pptx")
_SUFFIXES = (*_TEMPLATED, ".pdf", ".html", ".htm")
_MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Written:
    data: bytes
    checked: tuple[str, ...]
    """The checks that the finished file passed."""
    problems: tuple[str, ...]
    """What could not be done as asked, and the checks that failed. The file is usable all the same."""
    slides: int | None = None


def create(name: str, markdown: str, load: Callable[[str], bytes], template: bytes | None = None) -> Written:
    """The document that `name`'s suffix asks for, checked.

    `load` reads an image by the path that the Markdown gives, and raises DeskhandError or OSError if it may not.
    """
    from deskhand.documents.checks import check
    from deskhand.documents.writing.markdown import parse, with_title

    suffix = PurePath(name).suffix.lower()
    if suffix not in _SUFFIXES:
        raise DeskhandError(f"{name} must end in .docx, .pptx, .pdf or .html.")
    if template is not None and suffix not in _TEMPLATED:
        raise DeskhandError("Only a docx or a pptx can follow a template. Leave it out, or make one of those.")
    if len(markdown) > _MAX_CHARACTERS:
        raise DeskhandError(f"The Markdown is over {_MAX_CHARACTERS:,} characters. Split it into several documents.")
    problems: list[str] = []
    document = parse(markdown, load, problems, slides=suffix == ".pptx")
    if not document.blocks and not document.title:
        raise DeskhandError("The Markdown is empty. Pass the document's whole text.")

    slides = None
    match suffix:
        case ".docx":
            from deskhand.documents.writing.word.body import write_docx

            data = write_docx(with_title(document), template)
        case ".pptx":
            from deskhand.documents.writing.slides.deck import write_pptx

            data, slides = write_pptx(document, template, problems)
        case ".pdf":
            from deskhand.documents.writing.pdf import write_pdf

            data = write_pdf(with_title(document))
        case _:
            from deskhand.documents.writing.web import write_html

            data = write_html(with_title(document), PurePath(name).stem)
    report = check(name, data)
    # An image that could not be loaded leaves no trace in the file for the check to find.
    checked = tuple(phrase for phrase in report.checked if not (document.lacks_images and "images" in phrase))
    return Written(data, checked, tuple(dict.fromkeys((*problems, *report.problems))), slides)
