"""A sheet's XML, split so that any few rows can be parsed without the million others."""

import re
from collections.abc import Iterable

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, find_all

_DATA = re.compile(rb"<((?:\w+:)?)sheetData\s*>")


class Rows:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._spans: dict[int, tuple[int, int]] = {}
        start = end = len(data)
        if opening := _DATA.search(data):
            start, end = opening.end(), data.rindex(b"</" + opening[1] + b"sheetData")
            self._index(opening[1], start, end)
        self._head, self._tail = data[:start], data[end:]
        self.frame = markup.parse(self._head + self._tail)
        """The sheet without its rows."""

    @property
    def last(self) -> int:
        return max(self._spans, default=0)

    def parse(self, numbers: Iterable[int]) -> dict[int, Element]:
        spans = {number: self._spans[number] for number in numbers if number in self._spans}
        body = b"".join(self._data[start:end] for start, end in spans.values())
        return dict(zip(spans, find_all(markup.parse(self._head + body + self._tail), "sheetData/row"), strict=True))

    def sharing(self, key: str) -> Element | None:
        """The cell that spells out a formula which others share."""
        pattern = rb"<(?:\w+:)?f\s(?=[^>]*\bref=)[^>]*\bsi=[\"']" + re.escape(key.encode()) + rb"[\"']"
        if not (found := re.search(pattern, self._data)):
            return None
        rows = self.parse(number for number, (start, end) in self._spans.items() if start <= found.start() < end)
        formulas = (formula for row in rows.values() for formula in find_all(row, "c/f"))
        return next((each.getparent() for each in formulas if each.get("si") == key and each.text), None)

    def _index(self, prefix: bytes, start: int, end: int) -> None:
        tags = re.compile(b"<" + prefix + rb"row(?=[\s/>])(?:[^>]*?\sr=[\"'](\d+))?")
        number = 0
        for tag in tags.finditer(self._data, start, end):
            if number:
                self._spans[number] = (start, tag.start())
            number, start = int(tag[1] or number + 1), tag.start()
        if number:
            self._spans[number] = (start, end)
