"""Edit other people's files in a process of their own, under its limits, and check what comes out."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace

from deskhand.documents.editing.edits import Edited
from deskhand.documents.worker import Workers

Job = Callable[[], Mapping[str, Edited]]
"""Makes files, by name. It has to be picklable."""


def run_checked(job: Job, before: bytes | None = None, *, only_copies: bool = False) -> dict[str, Edited]:
    """Faults that the file had `before` are not held against the edit. Copied pages need only open."""
    with closing(Workers(seconds=120, megabytes=4096)) as workers:
        return workers.run(_checked, job, before, only_copies)


def _checked(job: Job, before: bytes | None, only_copies: bool) -> dict[str, Edited]:
    from deskhand.documents.checks import Report, check

    files = {}
    for name, edited in job().items():
        report = check(name, edited.data, before)
        if only_copies and "opens" in report.checked:
            report = Report(checked=("opens",))
        files[name] = replace(edited, checked=report.checked, problems=edited.problems + report.problems)
    return files
