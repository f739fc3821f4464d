"""HTML as Markdown: of a saved page, an email's body or a chapter of a book."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from deskhand.documents.reading import notation
from deskhand.documents.text import NotTextError, decode


def read(path: Path) -> Iterator[str]:
    return from_html(path.read_bytes())


def from_html(html: str | bytes, *, titled: bool = True) -> Iterator[str]:
    soup = BeautifulSoup(html if isinstance(html, str) else _decoded(html), "lxml")
    title = soup.title.get_text() if soup.title and titled else ""
    for unseen in soup.find_all(["title", "script", "style", "template", "xml"]):
        unseen.extract()
    for table in soup.find_all("table"):
        if table.find("table") or table.get("role") == "presentation":  # Newsletters are laid out in these.
            for each in [each for each in table.find_all(["tr", "td", "th"]) if each.find_parent("table") is table]:
                each.name = "div"
            table.name = "div"
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        strip=["b", "strong", "i", "em"],
        sup_symbol="<sup>",
    )
    yield from notation.aside("Title", [" ".join(title.split())])
    yield re.sub(r"\n\s*\n(?!\|)", "\n", converter.convert_soup(soup))


def _decoded(html: bytes) -> str | bytes:
    """Bytes, for the parser to decode as the page declares, if it does and they are not plainly Unicode."""
    try:
        decoded = decode(html)
    except NotTextError:
        return html
    return html if not decoded.encoding.startswith("utf") and b"charset" in html[:4096].lower() else decoded.text


def _span(cell: Tag, key: str) -> int:
    given = str(cell.get(key, ""))
    return max(int(given), 1) if given.isdecimal() else 1


class _Converter(MarkdownConverter):
    def convert_img(self, el: Tag, *_: Any, **__: Any) -> str:
        return notation.image(str(el["alt"])) if el.get("alt") else ""

    def convert_a(self, el: Tag, text: str, *_: Any, **__: Any) -> str:
        target = str(el.get("href", ""))
        return text if target.startswith(("#", "javascript:", "data:")) else notation.link(text, target)

    def convert_td(self, el: Tag, text: str, *_: Any, **__: Any) -> str:
        el["data-text"] = text
        return text

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, *_: Any, **__: Any) -> str:
        return f"{text}\n"

    def convert_table(self, el: Tag, text: str, *_: Any, **__: Any) -> str:
        """markdownify would slide cells leftward under one that spans rows, into the wrong columns."""
        rows = [
            [(str(cell.get("data-text", "")), _span(cell, "colspan"), _span(cell, "rowspan")) for cell in cells]
            for row in el.find_all("tr")
            if (cells := row.find_all(["td", "th"]))
        ]
        caption = el.caption.get_text().strip() if el.caption else ""
        return "\n".join(["", caption, *notation.spanned_table(rows), ""]) if rows else text
