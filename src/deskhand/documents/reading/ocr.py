"""Text from pixels, by the models that come inside the `ocr` extra. Nothing is downloaded or sent."""

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from PIL import Image

from deskhand.documents.worker import allow
from deskhand.settings.extras import install_command

MAX_PAGES = 100
TOO_MANY_PAGES = f"[Not read: OCR stops after {MAX_PAGES} pages of a file. Split the file to read on.]"
_SECONDS_A_PAGE = 120


class _Box(NamedTuple):
    top: float
    bottom: float
    left: float
    text: str


def available() -> bool:
    return find_spec("rapidocr") is not None


def how_to_install() -> str:
    return f"That needs OCR, which the user can add with: {install_command('ocr')}"


def read(image: Image.Image) -> list[str]:
    """The lines of text in the image, after one that says how they were got; or none."""
    allow(_SECONDS_A_PAGE)
    result = _engine()(image)
    if not getattr(result, "txts", None):
        return []
    boxes = [
        _Box(corners[:, 1].min(), corners[:, 1].max(), corners[:, 0].min(), text)
        for corners, text in zip(result.boxes, result.txts, strict=True)
    ]
    rows = ("  ".join(box.text for box in sorted(row, key=lambda box: box.left)) for row in _rows(boxes))
    return ["[Read by OCR, which can mistake characters]", *rows]


def _rows(boxes: list[_Box]) -> Iterator[list[_Box]]:
    """Boxes side by side stay on one line, so that an amount stays with its label."""
    row: list[_Box] = []
    for box in sorted(boxes):
        if row and (box.top + box.bottom) / 2 > row[0].bottom:
            yield row
            row = []
        row.append(box)
    yield row


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
