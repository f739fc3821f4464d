"""Insert and delete table rows, keeping vertically merged cells whole."""

from collections.abc import Sequence

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.edits import quoted
from deskhand.documents.editing.word.markup import content, fresh, get, new_paragraph, put
from deskhand.documents.editing.word.revisions import Reviser
from deskhand.documents.office.elements import add, ancestors, child, descendants, make, parent_of, remove
from deskhand.documents.office.markup import Element, name_of

_RANGE_ENDS = ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "permStart", "permEnd")


def row_of(paragraph: Element, find: str) -> Element:
    row = next(ancestors(paragraph, "tr"), None)
    if row is None:
        raise DeskhandError(f"{quoted(find)} is not in a table. Quote the text of a cell.")
    return row


def insert_row(above: Element, values: Sequence[str], reviser: Reviser) -> Element:
    below = _next_row(above)
    is_header = child(above, "trPr", "tblHeader") is not None or above is _own(_table(above), "tr")[0]
    model = below if is_header and below is not None else above
    cells, merged = _cells(model), _continuing(below)
    if len(values) > len(cells):
        raise DeskhandError(f"The new row has {len(values)} cells, but the table's row has {len(cells)}.")
    row = make(model, "tr")
    row.extend([*fresh(child(model, "tblPrEx")), *fresh(child(model, "trPr"))])
    remove(child(row, "trPr", "tblHeader") if below is None else None)
    for (column, like), value in zip(cells.items(), [*values, *[""] * len(cells)], strict=False):
        if column in merged and value:
            raise DeskhandError(f"“{value}” would be hidden in a cell merged with the one above. Leave it empty.")
        cell = add(row, "tc")
        cell.extend(fresh(child(merged.get(column, like), "tcPr")))
        remove(None if column in merged else child(cell, "tcPr", "vMerge"))
        for line in value.splitlines() or [""]:
            cell.append(new_paragraph(descendants(like, "p")[0], line))
            reviser.note_new_runs(cell[-1])
            reviser.note_new_mark(cell[-1])
    if reviser.tracks:
        reviser.note_row(row, "ins")
    above.addnext(row)
    return row


def delete_row(row: Element, reviser: Reviser) -> None:
    if reviser.tracks:
        for inner in (row, *descendants(row, "tr")):
            reviser.note_row(inner, "del")
        for paragraph in descendants(row, "p"):
            reviser.clear(paragraph)
            reviser.delete_mark(paragraph, None, None)
        return
    cells = _cells(row)
    for column, cell in _continuing(_next_row(row)).items():
        if column in cells and get(child(cells[column], "tcPr", "vMerge")) == "restart":
            put(descendants(cell, "vMerge")[0], val="restart")
            cell[1:] = [block for block in cells[column] if name_of(block) != "tcPr"]
    doomed = row if len(_own(_table(row), "tr")) > 1 else _table(row)
    _rescue_anchors(doomed)
    remove(doomed)


def _rescue_anchors(doomed: Element) -> None:
    """Comments and bookmarks move to the next paragraph, since half of a range would be damage."""
    anchors = descendants(doomed, *_RANGE_ENDS) + [parent_of(mark) for mark in descendants(doomed, "commentReference")]
    if anchors:
        paragraphs = descendants(doomed.getroottree().getroot(), "p")
        for heir in paragraphs[paragraphs.index(descendants(doomed, "p")[-1]) + 1 :][:1]:
            at = len(heir) - len(content(heir))
            heir[at:at] = anchors


def _table(row: Element) -> Element:
    return next(ancestors(row, "tbl"))


def _own(parent: Element, name: str) -> list[Element]:
    """Rows of a table or cells of a row: those in content controls too, but not those of a nested table."""
    return [element for element in descendants(parent, name) if next(ancestors(element, name_of(parent))) is parent]


def _next_row(row: Element) -> Element | None:
    rows = _own(_table(row), "tr")
    return next(iter(rows[rows.index(row) + 1 :]), None)


def _cells(row: Element) -> dict[int, Element]:
    """By the grid column in which each starts."""
    cells, column = {}, int(get(child(row, "trPr", "gridBefore")) or 0)
    for cell in _own(row, "tc"):
        cells[column] = cell
        column += int(get(child(cell, "tcPr", "gridSpan")) or 1)
    return cells


def _continuing(row: Element | None) -> dict[int, Element]:
    """The cells of a row that are merged with the one above."""
    cells = {} if row is None else _cells(row)
    merges = {column: child(cell, "tcPr", "vMerge") for column, cell in cells.items()}
    return {column: cells[column] for column, merge in merges.items() if merge is not None and get(merge) != "restart"}
