"""Folders, instructions and grants that several tasks share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskhand.cli.printing import print_json, print_table, say
from deskhand.cli.wiring import json_option, whoami, with_app

if TYPE_CHECKING:
    from deskhand.app import App


@click.group(invoke_without_command=True)
@json_option
@with_app
async def projects(app: App, as_json: bool) -> None:
    """List projects: folders, instructions and grants that several tasks share."""
    if click.get_current_context().invoked_subcommand:
        return
    found = app.store.projects.all()
    if as_json:
        print_json(found)
    else:
        rows = [
            (p.name, "local only" if p.local_only else "any", ", ".join(str(f.path) for f in p.folders)) for p in found
        ]
        print_table(["Project", "Models", "Folders"], rows, empty="There are no projects.")


@projects.command(name="set")
@click.argument("name")
@click.option(
    "--dir",
    "writable",
    metavar="DIR",
    multiple=True,
    help="A folder that its tasks may change. The first is their workspace.",
)
@click.option("--read-dir", metavar="DIR", multiple=True, help="A folder that they may only read.")
@click.option("--instructions", metavar="TEXT", help="What each new task is told.")
@click.option("--local-only/--any-model", default=None, help="Refuse models that are not on this machine.")
@click.option("--allow-changes", is_flag=True, help="Create, change and move files without asking.")
@click.option("--rename", metavar="NAME", help="A new name.")
@with_app
async def set_project(
    app: App,
    name: str,
    writable: tuple[str, ...],
    read_dir: tuple[str, ...],
    instructions: str | None,
    local_only: bool | None,
    allow_changes: bool,
    rename: str | None,
) -> None:
    """Make the project NAME, or change what is given. Folders replace its old ones."""
    old = app.store.projects.find(name)
    folders = [*map(app.folder, writable), *(app.folder(path, writable=False) for path in read_dir)]
    project = app.projects.save(
        rename or (old.name if old else name),
        folders or (old.folders if old else ()),
        instructions=(old.instructions if old else "") if instructions is None else instructions,
        local_only=bool(old and old.local_only) if local_only is None else local_only,
        project=old.id if old else None,
    )
    if allow_changes:
        app.projects.allow_changes(project.id, by=whoami())
    say(f'Saved. Begin a task in it with `deskhand run GOAL --project "{project.name}"`.')


@projects.command()
@click.argument("name")
@with_app
async def delete(app: App, name: str) -> None:
    """Delete the project NAME and its grants. Its tasks and files stay."""
    app.projects.delete(name, by=whoami())
    say(f"Deleted {name}.")
