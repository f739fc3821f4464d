"""What runs in the worker: choose the extractor for a file, and turn its failures into messages."""

from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.documents.reading.kinds import Kind
from deskhand.documents.text import decode


def write_text(kind: Kind, source: Path, target: Path) -> None:
    import anydoc
    import office_oxide
    import pypdfium2  # type: ignore[import-untyped]

    if kind is Kind.PDF:
        pages = enumerate(pypdfium2.PdfDocument(source), 1)
        text = "\n".join(f"## Page {n}\n{page.get_textpage().get_text_range()}" for n, page in pages)
    elif kind in (Kind.MAIL, Kind.CALENDAR):
        text = decode(source.read_bytes()).text
    else:
        try:
            text = office_oxide.to_markdown(source)
        except office_oxide.OfficeOxideError:
            text = anydoc.to_markdown(source)
    target.write_text(text, encoding="utf-8")


def picture(source: Path) -> tuple[str, bytes]:
    from deskhand.documents.reading import images

    try:
        return images.for_model(source)
    except OSError as error:
        raise DeskhandError(f"The image is damaged ({error}).") from error
