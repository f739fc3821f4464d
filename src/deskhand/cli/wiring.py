"""What the commands share: the app, their common options, and the name under which they act."""

from __future__ import annotations

import functools
import getpass
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import click

from deskhand.core.modes import Mode

if TYPE_CHECKING:
    from deskhand.app import App

P = ParamSpec("P")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
model_option = click.option(
    "--model", metavar="PROVIDER:MODEL", help="Such as openai:gpt-5, or local: for the built-in one."
)
mode_option = click.option(
    "--mode",
    type=click.Choice([*(mode.value for mode in Mode), "ask"], case_sensitive=False),
    callback=lambda context, option, value: value and Mode(value),
    metavar="MODE",
    help=f"How much is done without asking: {', '.join(Mode)}.",
)


def with_app(command: Callable[Concatenate[App, P], Awaitable[int | None]]) -> Callable[P, int]:
    """Opens the app for a command, whose result is the exit code."""

    @functools.wraps(command)
    def invoke(*args: P.args, **options: P.kwargs) -> int:
        import asyncio

        from deskhand.app import open_app

        async def opened() -> int:
            async with open_app() as app:
                return await command(app, *args, **options) or 0

        return asyncio.run(opened())

    return invoke


def person_present() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def whoami() -> str:
    try:
        return f"{getpass.getuser()}, at the terminal"
    except (KeyError, OSError):
        return "you, at the terminal"
