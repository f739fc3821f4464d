"""Experts, and the fragments of the prompt that every task gets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskhand.cli.installing import print_shelf, shared_commands
from deskhand.cli.printing import print_json, print_table, say
from deskhand.cli.wiring import json_option, with_app

if TYPE_CHECKING:
    from deskhand.app import App


@click.group(commands=shared_commands("persona"))
def personas() -> None:
    """List, install and remove experts. Choose one with `deskhand run GOAL --persona NAME`."""


@personas.command(name="list")
@json_option
@with_app
async def list_personas(app: App, as_json: bool) -> None:
    """List the experts. Broken ones are named on stderr."""
    print_shelf(app.library.experts(), as_json=as_json)


@personas.command()
@click.argument("name")
@with_app
async def show(app: App, name: str) -> None:
    """Print the file of the persona NAME, to read or to begin your own from."""
    say(app.library.experts().get(name).path.read_text(encoding="utf-8-sig").rstrip())


@click.group()
def prompts() -> None:
    """List the fragments of the prompt, and override one with a file of your own."""


@prompts.command(name="list")
@json_option
@with_app
async def list_prompts(app: App, as_json: bool) -> None:
    """List the fragments, each with the file that is in force."""
    files = app.parts.prompts.fragments()
    if as_json:
        print_json({"name": name, "path": str(path)} for name, path in files.items())
    else:
        print_table(["Fragment", "File"], files.items(), empty="")


@prompts.command()
@click.argument("name")
@with_app
async def copy(app: App, name: str) -> None:
    """Copy the fragment NAME into the state folder, where your version takes its place."""
    say(f"Edit {app.parts.prompts.override(name)}\nDelete it to go back. A running server needs a restart.")
