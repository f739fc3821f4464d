"""Let the database read a delimited file's rows by itself, which is several times quicker than reading them in Python.

That is allowed only where it changes nothing: each line is one row of the table's width, and `Layout` would leave out
or remark on none of them. On any doubt, the caller reads the file row by row.
"""

from itertools import islice
from pathlib import Path

import duckdb

from deskhand.documents.tables.database import Database, literal, tidied
from deskhand.documents.tables.grids import Delimited
from deskhand.documents.tables.layout import TOTAL_WORD, Layout
from deskhand.documents.text import open_text

_CHUNK_CHARACTERS = 1 << 22


def stage_plain_rows(database: Database, table: str, file: Delimited, layout: Layout) -> bool:
    """Make the table of text, with the columns c0, c1…, if the rows are plain. Returns whether they are."""
    cells, copy = [f"c{n}" for n in range(len(layout.names))], database.new_file()
    if len(cells) < 2 or layout.first_line is None:
        return False
    try:
        if not (lines := _copy_lines(file, layout.first_line, copy)):
            return False
        dialect = f"delim={literal(file.delimiter)}, quote={literal(file.quote)}, escape={literal(file.quote)}"
        database.load_text(
            table, cells, copy, rf"{dialect}, new_line='\n'", ", ".join(f"{tidied(c)} AS {c}" for c in cells)
        )
    except duckdb.InvalidInputException:
        return False
    finally:
        copy.unlink(missing_ok=True)
    return _is_plain(database, table, cells, layout, lines)


def _copy_lines(file: Delimited, first: int, copy: Path) -> int:
    """As UTF-8, without the empty lines at the end. Returns their count, or 0 if the parsers might differ."""
    lines, spaced_quote = 0, f" {file.quote}"
    with open_text(file.path) as stream, copy.open("w", encoding="utf-8", newline="") as target:
        for _ in islice(stream, first - 1):
            pass
        while chunk := stream.read(_CHUNK_CHARACTERS) + stream.readline():
            if file.quote and any(f"{before}{spaced_quote}" in f"\n{chunk}" for before in (file.delimiter, "\n", " ")):
                return 0
            if len(chunk) < _CHUNK_CHARACTERS:
                chunk = chunk.rstrip("\n") + "\n"
            lines += chunk.count("\n")
            target.write(chunk)
    return lines


def _is_plain(database: Database, table: str, cells: list[str], layout: Layout, lines: int) -> bool:
    label = f"coalesce({', '.join(cells)})"
    names = zip(cells, layout.header, strict=False)
    is_header = " AND ".join(f"{cell} IS NOT DISTINCT FROM {tidied(literal(name))}" for cell, name in names)
    is_total = f"regexp_matches({label}, {literal(f'(?i)(^|[^a-z])({TOTAL_WORD})([^a-z]|$)')})"
    # The last row may be a footnote, or a total with no label.
    is_odd_end = f"rowid = {lines - 1} AND (c0 IS NULL OR coalesce({', '.join(cells[1:])}) IS NULL)"
    is_odd = f"{label} IS NULL OR {is_total} OR ({is_header or 'false'}) OR ({is_odd_end})"
    return bool(database.value(f"SELECT count(*) = {lines} AND NOT bool_or({is_odd}) FROM {table}"))
