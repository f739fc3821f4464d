"""Know-how that a task loads when it needs it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from deskhand.cli.installing import print_shelf, shared_commands
from deskhand.cli.printing import say
from deskhand.cli.wiring import json_option, with_app

if TYPE_CHECKING:
    from deskhand.app import App

_cwd_option = click.option(
    "--cwd",
    metavar="DIR",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The workspace. By default, this folder.",
)


@click.group(commands=shared_commands("skill"))
def skills() -> None:
    """List, install and remove skills. Start one with `deskhand run "/NAME …"`."""


@skills.command(name="list")
@_cwd_option
@json_option
@with_app
async def list_skills(app: App, cwd: Path, as_json: bool) -> None:
    """List the skills that a task would have. Broken ones are named on stderr."""
    print_shelf(app.library.skills(cwd), as_json=as_json)


@skills.command()
@click.argument("name")
@_cwd_option
@with_app
async def show(app: App, name: str, cwd: Path) -> None:
    """Print the skill NAME as a model gets it."""
    from deskhand.skills.guide import guide

    say(guide(app.library.skills(cwd).get(name)))
