"""A workbook's cell formats, by their index. They are only ever added to."""

import re
from copy import deepcopy
from functools import cached_property

from lxml import etree

from deskhand.documents.editing.excel.values import Expects
from deskhand.documents.office.elements import add, child, children, ensure
from deskhand.documents.office.markup import Element
from deskhand.documents.office.package import Package

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_PLAIN = """<styleSheet xmlns="{}"><fonts><font/></fonts><fills><fill><patternFill patternType="none"/></fill>\
<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>\
<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellXfs></styleSheet>"""
_BUILT_IN_DATES = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
_BUILT_IN_TEXT = 49
_FIRST_CUSTOM = 164


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._derived: dict[tuple[int, str], int] = {}

    def expects(self, style: int) -> Expects:
        number = int(self._format(style).get("numFmtId", 0))
        code = self._codes.get(number)
        if code is None:
            kind: Expects = "text" if number == _BUILT_IN_TEXT else "date" if number in _BUILT_IN_DATES else "number"
            return kind if number else None
        symbols = re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', "", code.lower())
        return "text" if symbols == "@" else "date" if re.search("[ymdhs]", symbols) else "number" if symbols else None

    def is_bold(self, style: int) -> bool:
        fonts = children(self._root, "fonts", "font")[int(self._format(style).get("fontId", 0)) :][:1]
        return any(bold.get("val") not in ("0", "false") for font in fonts for bold in children(font, "b"))

    def with_number_format(self, style: int, code: str) -> int:
        if (style, code) not in self._derived:
            new = deepcopy(self._format(style))
            new.attrib.update({"numFmtId": str(self._number_of(code)), "applyNumberFormat": "1"})
            self._formats.append(new)
            self._formats.set("count", str(len(self._formats)))
            self._derived[style, code] = len(self._formats) - 1
        return self._derived[style, code]

    def _number_of(self, code: str) -> int:
        if code not in self._codes.values():
            used = (int(entry.get("numFmtId", 0)) for entry in self._root.iter("{*}numFmt"))
            number = max([_FIRST_CUSTOM - 1, *used]) + 1
            codes = ensure(self._root, "numFmts")
            add(codes, "numFmt", numFmtId=str(number), formatCode=code)
            codes.set("count", str(len(codes)))
            self._codes[number] = code
        return next(number for number, known in self._codes.items() if known == code)

    def _format(self, style: int) -> Element:
        return self._formats[style if style < len(self._formats) else 0]

    @cached_property
    def _formats(self) -> Element:
        formats = ensure(self._root, "cellXfs", after=("numFmts", "fonts", "fills", "borders", "cellStyleXfs"))
        if child(formats, "xf") is None:
            add(formats, "xf")
        return formats

    @cached_property
    def _codes(self) -> dict[int, str]:
        entries = children(self._root, "numFmts", "numFmt")
        return {int(entry.get("numFmtId", 0)): entry.get("formatCode", "") for entry in entries}

    @cached_property
    def _root(self) -> Element:
        package = self._package
        if links := package.links(package.main, "styles"):
            return package.xml(links[0].part)
        plain = etree.fromstring(_PLAIN.format(etree.QName(package.xml(package.main)).namespace))
        return package.xml(package.attach("styles", "styles.xml", _CONTENT_TYPE, plain).part)
