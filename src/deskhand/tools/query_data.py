"""The tool that answers questions about tables, with SQL."""

from functools import partial

from deskhand.core.effects import Propose, Read
from deskhand.core.results import Result
from deskhand.core.tool import tool
from deskhand.documents import workbooks
from deskhand.tools.context import ToolContext
from deskhand.tools.create_workbook import save_workbook
from deskhand.tools.delivering import deliver
from deskhand.tools.saving import refuse_unseen
from deskhand.tools.table_files import ask

_ROWS_SHOWN_OF_SAVED = 10


@tool(effects=lambda args: [Propose() if args.save_as else Read()])
def query_data(ctx: ToolContext, sql: str, save_as: str | None = None) -> Result:
    """Run a DuckDB SELECT on CSV, Excel, JSON or Parquet files: FROM 'sales.csv', 'logs/*.csv' or \
read_xlsx('b.xlsx', sheet='Q1'). Headers and types are found and reported; start with LIMIT 5. \
save_as writes all rows to .csv, .xlsx, .json or .parquet."""
    run = partial(ask, ctx, sql)
    if not save_as:
        return Result(text=run().text())
    target = ctx.folders.resolve(save_as, write=True)
    refuse_unseen(ctx, target)
    if target.suffix.lower() == ".xlsx":
        answer = run(rows=workbooks.MOST_ROWS)
        sheet = workbooks.Sheet(name="Sheet1").filled(answer)
        return save_workbook(ctx, target, [sheet], [answer.text(_ROWS_SHOWN_OF_SAVED)])
    answer = run(rows=_ROWS_SHOWN_OF_SAVED, save_as=target.suffix.lower())
    assert answer.saved is not None
    return deliver(ctx, target, answer.saved, told=[answer.text()], shown=answer.excerpt(_ROWS_SHOWN_OF_SAVED))
