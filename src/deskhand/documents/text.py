"""Bytes to text and back. The product's only place that decides what encoding a file is in."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from deskhand.core.errors import DeskhandError

# What people's programs save. Left to choose among a hundred, the detector takes short files for exotic ones.
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "gb18030", "cp932", "cp950", "cp949", "cp1250", "cp1251"),
]
_BOMS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
    "gb18030": "\ufeff".encode("gb18030"),
}
_SAMPLE_BYTES = 1 << 20


class NotTextError(DeskhandError):
    """The bytes are not text in any encoding that we know."""


@dataclass(frozen=True)
class Decoded:
    text: str
    """Without the byte order mark. Line endings are as they were."""
    encoding: str
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` as the original was saved: in the same encoding, with the same byte order mark."""
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise DeskhandError(
                f"The file is saved as {self.encoding}, which has no {text[error.start]!r}. "
                "Use another character, or write a new file."
            ) from None


def decode(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise NotTextError("This is binary data, or text in an unknown encoding. If it is text, save it as UTF-8.")
    encoding, bom = next(((e, b) for e, b in _BOMS.items() if data.startswith(b)), (match.encoding, b""))
    encoding = "utf-8" if encoding == "ascii" else codecs.lookup(encoding).name
    return Decoded(data[len(bom) :].decode(encoding), encoding, bom)


def open_text(path: Path) -> TextIO:
    """A file of any size as a stream of text, with every line ending as a line feed."""
    sample = decode(_sample(path))
    stream = path.open(encoding=sample.encoding, errors="replace")
    stream.buffer.seek(len(sample.bom))
    return stream


def _sample(path: Path) -> bytes:
    """The first stretch of the file that says something about its encoding, ending on a whole character."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        while sample.isascii() and b"\0" not in sample and (following := file.read(_SAMPLE_BYTES)):
            sample = following
        if b"\0" in sample or len(sample) < _SAMPLE_BYTES:
            return sample
        rest = file.read(_SAMPLE_BYTES)
    # No encoding uses a byte below "0" inside a character. Failing that, stop where a UTF-8 character starts.
    boundary = re.search(rb"[\x00-\x2f]", rest) or re.search(rb"[^\x80-\xbf]", rest)
    return sample + rest[: boundary.start() if boundary else None]
