"""Bytes to text and back. The product's only place that decides what encoding a file is in."""

import codecs
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from deskhand.core.errors import DeskhandError

# What our users' programs save, each with a weight for how often. A short file fits several about equally well.
_ENCODINGS = {
    **dict.fromkeys(("utf-8", "utf-16-le", "utf-16-be"), 1.0),
    "cp1252": 1.0,
    "gb18030": 1.0,
    "cp932": 1.0,
    "cp949": 0.8,
    "big5hkscs": 0.8,
    "cp1251": 0.8,
    "cp1250": 0.45,
}
_BOMS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
}
_SAMPLE_BYTES = 1 << 20
_NOT_TEXT = "This is binary data, or text in an unknown or mixed encoding. If it is text, save it as UTF-8."


class NotTextError(DeskhandError):
    """The bytes are not text in any encoding that we know."""


@dataclass(frozen=True)
class Decoded:
    text: str
    """Without the byte order mark. Line endings are as they were."""
    encoding: str
    bom: bytes = b""
    _spellings: dict[str, bytes] = field(default_factory=dict, repr=False)
    """Each line as it was saved, if need be: Shift-JIS and Big5 have two codes for some characters."""

    def encode(self, text: str) -> bytes:
        """`text` as the original was saved: in the same encoding, with the same byte order mark."""
        try:
            if self._spellings:
                return b"\n".join(self._spellings.get(line) or line.encode(self.encoding) for line in text.split("\n"))
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise DeskhandError(
                f"The file is saved as {self.encoding}, which has no {error.object[error.start]!r}. "
                "Use another character, or write a new file."
            ) from None


def decode(data: bytes) -> Decoded:
    """Strictly, so that what is edited can be written back with nothing else changed."""
    encoding, bom = _detect(data)
    body = data[len(bom) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError:
        raise NotTextError(_NOT_TEXT) from None
    if text.encode(encoding) == body:
        return Decoded(text, encoding, bom)
    return Decoded(text, encoding, bom, dict(zip(text.split("\n"), body.split(b"\n"), strict=True)))


def decode_declared(data: bytes, encoding: str | None) -> str:
    """Text inside a message, which names its encoding but may be wrong. Never fails."""
    try:
        return data.decode(encoding or "ascii")
    except (LookupError, ValueError):
        try:
            return decode(data).text
        except NotTextError:
            return data.decode(errors="replace")


def open_text(path: Path) -> TextIO:
    """A file of any size as a stream of text: every line ending is a line feed, and a stray byte is U+FFFD."""
    encoding, bom = _detect(_sample(path))
    file = path.open("rb")
    file.seek(len(bom))
    return io.TextIOWrapper(file, encoding, errors="replace")


def _detect(data: bytes) -> tuple[str, bytes]:
    """The encoding and byte order mark."""
    for encoding, bom in _BOMS.items():
        if data.startswith(bom):
            return encoding, bom
    # UTF-8 needs no guess, and the detector would take a log's colour codes, or a "BMW" at the start, for binary.
    if _is_utf8(data):
        return "utf-8", b""
    if b"\0" in data:
        return _guess(data), b""
    # The detector stops reading early, so it is given only the lines that are evidence.
    return _guess(b"".join(b"\n" + line for line in data.split(b"\n") if not line.isascii()) + b"\n"), b""


def _is_utf8(data: bytes) -> bool:
    """Allowing for a stray byte, or a NUL out of a database, among many sound characters."""
    if data.count(0) * 50 > len(data):
        return False
    sound = data.decode(errors="ignore")
    return (len(data) - len(sound.encode())) * 10 <= len(sound) - len(sound.encode("ascii", "ignore"))


def _guess(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(data, ignore_threshold=True, compat_names=False, include_encodings=_ENCODINGS)
    best = max(guesses, key=lambda guess: guess["confidence"] * _ENCODINGS.get(guess["encoding"] or "", 0))["encoding"]
    if best is None or "\0" in data.decode(best, "replace"):
        raise NotTextError(_NOT_TEXT)
    return best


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
