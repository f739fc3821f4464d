"""Finds the document's own style for each of our purposes, and lends it ours where it has none."""

import re
from copy import deepcopy

from docx.oxml import parse_xml
from docx.oxml.ns import qn

from deskhand.documents.office.elements import children
from deskhand.documents.office.markup import Element
from deskhand.documents.writing import design
from deskhand.documents.writing.templates import sheet
from deskhand.documents.writing.tree import Language
from deskhand.documents.writing.word.markup import value

# Word stores built-in names in English whatever its language, but other programs store what they show.
_LOCAL_NAMES = {
    "heading ": "标题|標題|見出し|제목|überschrift|titre|título|titolo|kop|заголовок",
    "title": "标题|標題|表題|제목|titel|titre|título|titolo",
    "subtitle": "副标题|副標題|副題|untertitel|sous-titre|subtítulo",
    "normal": "正文|內文|標準|standard",
    "body text": "正文文本|本文|textkörper|text body",
    "caption": "题注|beschriftung|légende",
    "quote": "引用|zitat|citation",
}
_NEUTRAL = {"deep": "404040", "accent": "404040", "muted": "595959", "rule": "D0D0D0", "tint": "F4F4F4"}


def default_styles(language: Language, colours: dict[str, str] = design.COLOURS) -> Element:
    is_latin = language == "en-US"
    values = {
        "body_font": design.BODY_FONT,
        "code_font": design.CODE_FONT,
        "east_asian_font": design.EAST_ASIAN_FONTS[language],
        "east_asian_language": "zh-CN" if is_latin else language,
        "size": 22 if is_latin else 21,
        "leading": 269 if is_latin else 252,  # East Asian fonts bring their own wide leading.
    }
    styles: Element = parse_xml(sheet("word/styles.xml", colours | values).encode())
    return styles


class Styles:
    def __init__(self, root: Element, language: Language, table_style: str) -> None:
        """`table_style` is the id of the style that the template's own tables have, if any."""
        self._root = root
        self._theirs = {_english(value(style, "name")): style for style in children(root, "style")}
        self._ids: dict[str, str] = {}
        colours = design.COLOURS | _NEUTRAL
        heading = self._theirs.get("heading 1")
        if heading is not None and re.fullmatch("[0-9A-Fa-f]{6}", colour := value(heading, "rPr/color")):
            is_dark = sum(bytes.fromhex(colour)) < 420
            colours |= {"deep": colour, "accent": colour} if is_dark else {}
        self._ours = {_id(style): style for style in children(default_styles(language, colours), "style")}
        tables = self._their("ReportTable")
        self.header_fill = value(self._ours["ReportTable"] if tables is None else tables, "tblStylePr/tcPr/shd", "fill")
        """Of a table's header row, or "" where the template's own table style decides."""
        if table_style in (_id(style) for style in self._theirs.values() if style is not tables):
            self._ids["ReportTable"], self.header_fill = table_style, ""
        self.body = "Normal" if self._separates_paragraphs() else "BodyText"

    def __getitem__(self, ours: str) -> str:
        """The document's id for the style that has this id in styles.xml."""
        if ours not in self._ids:
            wanted, found = self._ours[ours], self._their(ours)
            if found is None or found.get(qn("w:type")) != wanted.get(qn("w:type")):
                self._lend(wanted, is_name_taken=found is not None)
            else:
                self._ids[ours] = _id(found)
        return self._ids[ours]

    def numbering_of(self, ours: str) -> str:
        """The id of the list that the template's style is numbered by, or ""."""
        style = self._their(ours)
        return "" if style is None else value(style, "pPr/numPr/numId").lstrip("0")

    def _their(self, ours: str) -> Element | None:
        return self._theirs.get(value(self._ours[ours], "name").lower())

    def _lend(self, wanted: Element, *, is_name_taken: bool) -> None:
        style, identifier = deepcopy(wanted), _id(wanted)
        while identifier in map(_id, children(self._root, "style")):
            identifier += "1"
        self._ids[_id(wanted)] = identifier
        style.set(qn("w:styleId"), identifier)
        style.attrib.pop(qn("w:default"), "")
        if is_name_taken:
            style[0].set(qn("w:val"), f"{value(style, 'name')} (added)")
        for reference in (*children(style, "basedOn"), *children(style, "next")):
            reference.set(qn("w:val"), self[reference.get(qn("w:val"), "")])
        self._root.append(style)

    def _separates_paragraphs(self) -> bool:
        """Whether one Normal paragraph can be told from the next, by a gap or an indent."""
        sources = [*children(self._root, "docDefaults", "pPrDefault"), self._theirs.get("normal")]
        signs = (("spacing", "after"), ("spacing", "before"), ("ind", "firstLine"), ("ind", "firstLineChars"))
        for name, attribute in signs:
            amounts = [value(source, f"pPr/{name}", attribute) for source in sources if source is not None]
            if next(filter(None, reversed(amounts)), "0") != "0":
                return True
        return False


def _id(style: Element) -> str:
    return style.get(qn("w:styleId"), "")


def _english(name: str) -> str:
    name = name.lower()
    for english, local in _LOCAL_NAMES.items():
        if match := re.fullmatch(rf"(?:{local}) ?(\d)" if english.endswith(" ") else f"(?:{local})()", name):
            return english + match[1]
    return name
