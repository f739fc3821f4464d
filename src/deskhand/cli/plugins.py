"""Folders of skills, personas and MCP servers, and Python packages that add tools."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskhand.cli.installing import report, shared_commands
from deskhand.cli.printing import print_json, print_table
from deskhand.cli.wiring import json_option, with_app

if TYPE_CHECKING:
    from deskhand.app import App


@click.group(commands=shared_commands("plugin"))
def plugins() -> None:
    """List, install and remove plugins: folders of skills, personas and MCP servers."""


@plugins.command(name="list")
@json_option
@with_app
async def list_plugins(app: App, as_json: bool) -> None:
    """List the plugins. Broken ones are named on stderr."""
    shelf = app.library.plugins()
    if as_json:
        print_json(shelf)
    else:
        rows = [
            (p.name, p.version, ", ".join(p.skills), ", ".join(p.personas), ", ".join(s.name for s in p.servers))
            for p in shelf
        ]
        print_table(["Plugin", "Version", "Skills", "Personas", "MCP servers"], rows, empty="There are no plugins.")
    report(shelf.problems)


@plugins.command()
@json_option
@with_app
async def packages(app: App, as_json: bool) -> None:
    """List the Python packages that add tools, and why any could not be loaded."""
    found = app.packages.packages()
    if as_json:
        print_json(found)
    else:
        rows = [(package.name, package.problem or ", ".join(package.tools)) for package in found]
        print_table(["Group", "Tools"], rows, empty="No package adds tools.")
