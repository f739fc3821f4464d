"""The audit trail."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskhand.cli.printing import print_json, say
from deskhand.cli.wiring import json_option, with_app

if TYPE_CHECKING:
    from deskhand.app import App
    from deskhand.store.audit import AuditEntry


@click.group(invoke_without_command=True)
@click.option("--task", metavar="ID", help="Only this task's entries.")
@json_option
@with_app
async def audit(app: App, task: str | None, as_json: bool) -> None:
    """Print what was done, under which rule and on whose say."""
    if click.get_current_context().invoked_subcommand:
        return
    entries = app.store.audit.entries(task=task)[::-1]
    if task and not entries:
        app.store.tasks.get(task)
    if as_json:
        print_json(entries)
    else:
        say("\n".join(map(_line, entries)) or "Nothing has been done yet.")


@audit.command()
@with_app
async def verify(app: App) -> None:
    """Check the trail's hash chain."""
    count, last_hash = app.store.audit.verify()
    say(f"The audit trail is intact: {count:,} entries. Last hash: {last_hash or 'none'}")


def _line(entry: AuditEntry) -> str:
    verdict = entry.verdict
    parts = [
        f"{entry.at:%Y-%m-%d %H:%M:%S}",
        entry.task,
        f"{entry.tool} {entry.arguments}" if entry.action == "call" else entry.action.replace("_", " "),
        f"[{verdict.risk}] {verdict.decision}: {verdict.rule}" if verdict else "",
        f"{'answered ' if entry.action == 'call' else ''}by {entry.by}" if entry.by else "",
        entry.outcome.replace("_", " "),
        entry.summary,
    ]
    return "  ".join(" ".join(part.split()) for part in parts if part)
