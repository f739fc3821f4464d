"""Outlook's msg files, in which each property is a stream named by its number ([MS-OXMSG], [MS-OXPROPS])."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from olefile import OleFileIO  # type: ignore[import-untyped]

from deskhand.documents.reading import notation
from deskhand.documents.text import decode_declared

_SUBJECT, _BODY, _RTF_BODY, _HTML_BODY = 0x0037, 0x1000, 0x1009, 0x1013
_SENT, _RECEIVED, _STARTS, _ENDS, _CODE_PAGE = 0x0039, 0x0E06, 0x0060, 0x0061, 0x3FFD
_SENDER_NAME, _SENDER_ADDRESSES = (0x0C1A, 0x0042), (0x5D01, 0x0C1F, 0x0065)
_NAME, _ADDRESSES, _RECIPIENT_TYPE = (0x3001,), (0x39FE, 0x3003), 0x0C15
_FILE_NAMES, _ATTACHED_DATA = (0x3707, 0x3704, 0x3001), 0x3701
_RECIPIENT_LISTS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}


@dataclass
class _Storage:
    file: OleFileIO
    path: str
    header_bytes: int
    """What precedes the fixed-size properties, which depends on what the storage is."""
    encoding: str | None = None

    def stream(self, tag: int, kind: str = "0102") -> bytes:
        return self._read(f"__substg1.0_{tag:04X}{kind}")

    def text(self, *tags: int) -> str:
        """The first of these properties that is set."""
        return next(filter(None, map(self._string, tags)), "")

    def children(self, prefix: str) -> list["_Storage"]:
        paths = ("/".join(each) for each in self.file.listdir(streams=False, storages=True))
        own = (path for path in paths if path.startswith(self.path + prefix) and "/" not in path[len(self.path) :])
        return [_Storage(self.file, f"{path}/", 8, self.encoding) for path in own]

    @cached_property
    def numbers(self) -> dict[int, int]:
        table = self._read("__properties_version1.0")[self.header_bytes :]
        entries = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        return {tag: value & 0xFFFFFFFF if kind == 3 else value for kind, tag, value in entries}

    def _read(self, name: str) -> bytes:
        return bytes(self.file.openstream(self.path + name).read()) if self.file.exists(self.path + name) else b""

    def _string(self, tag: int) -> str:
        wide = self.stream(tag, "001F").decode("utf-16-le", "replace").rstrip("\0")
        return wide or decode_declared(self.stream(tag, "001E").rstrip(b"\0"), self.encoding)


def read(file: OleFileIO) -> Iterator[str]:
    return _message(_Storage(file, "", 32))


def _message(message: _Storage) -> Iterator[str]:
    if code_page := message.numbers.get(_CODE_PAGE):
        message.encoding = f"cp{code_page}"
    recipients = message.children("__recip_")
    headers = {"From": _person(message, _SENDER_NAME, _SENDER_ADDRESSES)}
    for kind, (label, displayed) in _RECIPIENT_LISTS.items():
        people = (each for each in recipients if each.numbers.get(_RECIPIENT_TYPE, 1) & 3 == kind)
        headers[label] = ", ".join(_person(each, _NAME, _ADDRESSES) for each in people) or message.text(displayed)
    headers |= {"Date": _time(message, _SENT) or _time(message, _RECEIVED), "Subject": message.text(_SUBJECT)}
    headers |= {"Start": _time(message, _STARTS), "End": _time(message, _ENDS)}
    yield from (f"{label}: {value}" for label, value in headers.items() if value)
    yield ""
    yield from _body(message)
    for attachment in message.children("__attach_"):
        inner = f"{attachment.path}__substg1.0_{_ATTACHED_DATA:04X}000D/"
        if message.file.exists(f"{inner}__properties_version1.0"):
            yield from notation.aside("Attached message", _message(_Storage(message.file, inner, 24, message.encoding)))
        else:
            yield notation.attachment(attachment.text(*_FILE_NAMES), len(attachment.stream(_ATTACHED_DATA)) or None)


def _body(message: _Storage) -> Iterator[str]:
    if html := message.stream(_HTML_BODY) or message.text(_HTML_BODY):
        from deskhand.documents.reading import web_pages

        yield from web_pages.from_html(html, titled=False)
    elif (plain := message.text(_BODY)).strip():
        yield plain
    elif compressed := message.stream(_RTF_BODY):
        from compressed_rtf import decompress  # type: ignore[import-untyped]

        from deskhand.documents.reading import rich_text

        yield from rich_text.from_bytes(decompress(compressed))


def _person(storage: _Storage, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    """Without the directory path that Exchange puts where an address should be."""
    name = storage.text(*names)
    address = next((text for tag in addresses if "@" in (text := storage.text(tag))), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _time(message: _Storage, tag: int) -> str:
    ticks = message.numbers.get(tag, 0)
    if not 0 < ticks < 2**60:  # Unset, or Outlook's "none".
        return ""
    return f"{datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10):%Y-%m-%d %H:%M} UTC"
