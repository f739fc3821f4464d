"""Edit other people's files in a process of their own, under its limits, and check what comes out."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace

from deskhand.documents.editing.edits import Edited
from deskhand.documents.worker import Workers

Job = Callable[[], Mapping[str, Edited]]
"""Makes files, by name. It has to be picklable."""


def run_checked(job: Job, before: bytes | None = None) -> dict[str, Edited]:
    """Faults that the file had `before` are not held against the edit."""
    with closing(Workers(seconds=120, megabytes=4096)) as workers:
        return workers.run(_checked, job, before)


def _checked(job: Job, before: bytes | None) -> dict[str, Edited]:
    from deskhand.documents.checks import check

    files = {}
    for name, edited in job().items():
        report = check(name, edited.data, before)
        files[name] = replace(edited, checked=report.checked, problems=edited.problems + report.problems)
    return files
