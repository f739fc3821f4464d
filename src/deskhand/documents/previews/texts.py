"""Text of any length and encoding, in pages that end with a line."""

from pathlib import Path
from tempfile import TemporaryDirectory

from deskhand.documents.previews.views import TextView
from deskhand.documents.reading import extract
from deskhand.documents.reading.kinds import Kind
from deskhand.documents.text import open_text

PAGE_CHARACTERS = 60_000
_MOST_CHARACTERS = 20_000_000


def plain(path: Path, page: int, *, extracted: bool = False) -> TextView:
    pages, text, first_line = 0, "", 1
    with open_text(path) as stream:
        while piece := stream.read(PAGE_CHARACTERS) + stream.readline(PAGE_CHARACTERS):
            pages += 1
            if pages <= page:
                first_line += text.count("\n")
                text = piece
    return TextView(text=text, first_line=first_line, pages=max(pages, 1), extracted=extracted)


def whole(path: Path) -> str:
    with open_text(path) as stream:
        return stream.read(_MOST_CHARACTERS)


def extracted(path: Path, kind: Kind, page: int) -> TextView:
    """The document as a model reads it."""
    with TemporaryDirectory() as folder:
        target = Path(folder, "text")
        target.touch()
        extract.write_text(kind, path, target)
        return plain(target, page, extracted=True)
