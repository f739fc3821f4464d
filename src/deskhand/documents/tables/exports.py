"""What banks and reporting systems export under the name xls: a web page's table, or Excel's XML of 2003."""

from pathlib import Path

from lxml import etree, html

from deskhand.core.errors import DeskhandError
from deskhand.documents.office import markup
from deskhand.documents.reading import flat_xml, notation
from deskhand.documents.tables.grids import Grid, sheet_named, within
from deskhand.documents.tables.sources import Options
from deskhand.documents.text import decode


def read_web_table(path: Path, options: Options) -> Grid:
    """The one with the most rows."""
    page = html.document_fromstring(decode(path.read_bytes()).text.encode(), html.HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    tables = [table.findall("tr") + table.findall("*/tr") for table in page.iter("table")]
    if not any(tables):
        raise DeskhandError("It is a web page with no table. Read it with read_file.")
    table = next(max(tables, key=len)[0].iterancestors("table"))
    lines = (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)
    rows = notation.spread([_spanning(cell) for cell in row.iterchildren("td", "th")] for row in lines)
    notes = (f"This is the longest of the page's {len(tables)} tables.",) * (len(tables) > 1)
    return Grid(within(enumerate(rows, 1), options.range), "", notes)


def read_xml_sheet(path: Path, options: Options) -> Grid:
    try:
        book = markup.parse(path.read_bytes())
    except etree.XMLSyntaxError:
        raise DeskhandError("It is damaged. Ask for a fresh copy.") from None
    sheets = {markup.attribute(sheet, "Name") or "": sheet for sheet in markup.find_all(book, "Worksheet")}
    if not sheets:
        raise DeskhandError("It is XML, and not a workbook. Read it with read_file.")
    name, notes = sheet_named(list(sheets), options.sheet)
    name = name or next(iter(sheets))
    rows = []
    for row in flat_xml.sheet_rows(sheets[name], []):
        texts = {cell.column: cell.text for cell in row.cells}
        rows.append((row.number, [texts.get(n, "") for n in range(max(texts, default=-1) + 1)]))
    width = max((len(cells) for _, cells in rows), default=0)
    return Grid(
        within(((n, cells + [""] * (width - len(cells))) for n, cells in rows), options.range), ".", notes, name
    )


def _spanning(cell: markup.Element) -> tuple[str, int, int]:
    across, down = (max(markup.integer(cell.get(key)), 1) for key in ("colspan", "rowspan"))
    return " ".join(markup.text(cell).split()), across, down
