"""Run a query in a process of its own, so that it can be limited and stopped."""

import tempfile
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.documents.stoppable import MEGABYTES, run_stoppable
from deskhand.documents.tables.answer import Answer
from deskhand.documents.tables.sources import Source, rewrite
from deskhand.documents.worker import WorkerError

Locate = Callable[[str], Mapping[str, Path]]
"""The files that a name or a pattern stands for, by the names to show. It raises for one that may not be read."""

_SAVED_FORMS = (".csv", ".tsv", ".json", ".jsonl", ".parquet")


def query(
    sql: str,
    locate: Locate,
    *,
    rows: int = 100,
    save_as: str | None = None,
    stopping: threading.Event | None = None,
    seconds: float = 120,
) -> Answer:
    """Run one SELECT. The answer has the first `rows` rows and, if `save_as` is a suffix, all of them as a file."""
    if save_as not in (None, *_SAVED_FORMS):
        raise DeskhandError(f"A result cannot be saved as {save_as!r}. Use .xlsx, {', '.join(_SAVED_FORMS)}.")
    files = {source: _files(source, locate) for source in rewrite(sql)[1]}
    with tempfile.TemporaryDirectory(prefix="deskhand-query-") as scratch:
        try:
            return run_stoppable(partial(_answer, sql, files, Path(scratch), rows, save_as), stopping, seconds)
        except WorkerError as error:
            raise WorkerError(f"{error} Narrow the query, and check that each JOIN has a condition.") from None


def _files(source: Source, locate: Locate) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name in source.names:
        if not (found := locate(name)):
            raise DeskhandError(f"No file matches {name}. Look for it with list_files.")
        files |= found
    return files


def _answer(
    sql: str, files: Mapping[Source, Mapping[str, Path]], scratch: Path, rows: int, save_as: str | None
) -> Answer:
    from deskhand.documents.tables.engine import answer  # Only the worker pays for importing DuckDB.

    return answer(sql, files, scratch, MEGABYTES // 2, rows, save_as)
