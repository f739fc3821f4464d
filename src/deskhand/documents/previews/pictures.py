"""Images that browsers do not know, and the pictures and charts inside Office files, as PNG."""

import io
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from deskhand.core.errors import NotFoundError
from deskhand.documents.charts import draw
from deskhand.documents.office.archive import Archive
from deskhand.documents.previews.stored_charts import stored_chart
from deskhand.documents.previews.views import PictureView, Refused

# Named, because Pillow would hand some others, such as PostScript, to another program.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")


def view(path: Path) -> PictureView | Refused:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            return PictureView(frames=getattr(image, "n_frames", 1) if image.format == "TIFF" else 0)
    except Image.DecompressionBombError:
        return Refused(reason="too_large")
    except UnidentifiedImageError:
        return Refused(reason="unsupported" if path.suffix.lower() in (".heic", ".heif") else "damaged")


def of_frame(path: Path, number: int, width: int) -> bytes:
    with Image.open(path, formats=_FORMATS) as image:
        image.seek(number - 1)
        return _fitted(image, width)


def of_part(archive: Archive, name: str, width: int) -> bytes:
    if name not in archive:
        raise NotFoundError(f"The file has no part named {name}.")
    if name.endswith(".xml"):
        return draw(stored_chart(archive.xml(name))).data
    with Image.open(io.BytesIO(archive.read(name)), formats=_FORMATS) as image:
        return _fitted(image, width)


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _fitted(image: Image.Image, width: int) -> bytes:
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((width, 4 * width))
    return png(upright)
