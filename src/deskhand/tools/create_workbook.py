"""The tool that makes a new Excel workbook."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from deskhand.core.effects import Propose
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Checked, Result
from deskhand.core.tool import tool
from deskhand.documents import workbooks
from deskhand.documents.stoppable import run_stoppable
from deskhand.documents.tables import query
from deskhand.tools.context import ToolContext
from deskhand.tools.saving import refuse_unseen, save
from deskhand.tools.table_files import locate

_SECONDS = 300


class Sheet(workbooks.Sheet):
    sql: str | None = None


@tool(
    effects=lambda args: [Propose()], group="documents", keywords="excel xlsx spreadsheet workbook 表格 工作簿 电子表格"
)
def create_workbook(ctx: ToolContext, path: str, sheets: list[Sheet]) -> Result:
    """Create a styled .xlsx. columns are row 1; rows (or the result of sql) start at row 2. Values are never \
formulas; write dates as 2025-01-31. A column's formula is written for row 2 (=B2/B$9) and filled down; format is \
Excel's (0.0%); fills is like {"High":"red","<0":"red"}. formulas is {cell: "=…"}. A chart's x and y name columns."""
    target = ctx.folders.resolve(path, write=True)
    if target.suffix.lower() != ".xlsx":
        raise DeskhandError(f"A workbook is saved as .xlsx, which {ctx.folders.display(target)} is not.")
    refuse_unseen(ctx, target)
    filled: list[workbooks.Sheet] = []
    notes: list[str] = []
    for sheet in sheets:
        if sheet.sql:
            answer = query(sheet.sql, partial(locate, ctx.folders), rows=workbooks.MOST_ROWS, stopping=ctx.stopping)
            notes += answer.notes
        filled.append(sheet.filled(answer) if sheet.sql else sheet)
    return save_workbook(ctx, target, filled, notes)


def save_workbook(ctx: ToolContext, target: Path, sheets: Sequence[workbooks.Sheet], notes: Sequence[str]) -> Result:
    name = ctx.folders.display(target)
    book = run_stoppable(partial(workbooks.create, sheets), ctx.stopping, _SECONDS)
    problems = [f"Problem: {problem}" for problem in book.report.problems]
    checked = Checked(path=name, checked=book.report.checked, problems=book.report.problems)
    return save(ctx, target, book.data, "\n".join([f"Saved {name}.", *problems, *book.notes, *notes]), facts=[checked])
