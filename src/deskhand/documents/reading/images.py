"""Images: scaled for a model that sees, and read by OCR for one that does not."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from deskhand.core.errors import DeskhandError
from deskhand.documents.reading import ocr

# The strictest provider takes 2,000 pixels a side once a request holds many images, and 5 MB after base64.
_MAX_SIDE = 2000
_MAX_BYTES = 3_500_000


def read(path: Path) -> Iterator[str]:
    with _open(path) as image:
        yield f"[{image.format} image, {image.width} x {image.height} pixels]"
        if not ocr.available():
            yield f"[Any text in it was not read. {ocr.how_to_install()}]"
            return
        paged = _pages(image) > 1
        for number, frame in enumerate(ImageSequence.Iterator(image) if paged else [image], 1):
            if paged:
                yield f"## Page {number}"
            if number > ocr.MAX_PAGES:
                yield ocr.TOO_MANY_PAGES
                return
            yield from ocr.read(_upright(frame)) or ["[OCR found no text.]"]


def for_model(path: Path) -> tuple[str, bytes, int]:
    """The media type, bytes and count of pages. It is always encoded anew, which leaves a photo's location behind."""
    with _open(path) as original:
        lossless = original.format not in ("JPEG", "MPO")
        pages = _pages(original)
        original.draft(None, (_MAX_SIDE, _MAX_SIDE))
        image = _upright(original)
    image.thumbnail((_MAX_SIDE, _MAX_SIDE))
    image.info.clear()
    if lossless and len(data := _encoded(image, "PNG")) <= _MAX_BYTES:
        return "image/png", data, pages
    while len(data := _encoded(image, "JPEG")) > _MAX_BYTES:
        image = image.reduce(2)
    return "image/jpeg", data, pages


def _pages(image: Image.Image) -> int:
    """Faxes and scanners save several in one TIFF. In any other format, frames are an animation."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path)
    except Image.DecompressionBombError:
        raise DeskhandError("The image has too many pixels to open safely. Save a smaller copy.") from None
    except UnidentifiedImageError:
        raise DeskhandError("The image is damaged, or in a format such as HEIC. Save it as JPEG or PNG.") from None


def _upright(image: Image.Image) -> Image.Image:
    """In RGB, turned as the camera was held, and on white where it is transparent."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # Conversion would clip it to white.
        image = image.convert("I").point(lambda value: value / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _encoded(image: Image.Image, file_format: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, quality=85)
    return buffer.getvalue()
