"""All that a Python package needs in order to add tools. Only the names here are promised to stay.

A tool is a typed function whose first parameter is a `Context`, which it only passes on to the functions below.
"""

from pathlib import Path

from deskhand.core.effects import Commit, Propose, Read, Send
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Outside, Result
from deskhand.core.tool import tool
from deskhand.tools.context import ToolContext as Context
from deskhand.tools.saving import save

__all__ = [
    "Commit",
    "Context",
    "DeskhandError",
    "Outside",
    "Propose",
    "Read",
    "Result",
    "Send",
    "locate",
    "save_file",
    "tool",
]


def locate(ctx: Context, path: str) -> Path:
    """The real path of a file that the model named, for reading. Raises if the task may not read there."""
    return ctx.folders.resolve(path)


def save_file(ctx: Context, path: str, content: bytes) -> Result:
    """Return this from a tool that declares `Propose`. The change is judged, applied and undone like any other."""
    target = ctx.folders.resolve(path, write=True)
    return save(ctx, target, content, f"Saved {ctx.folders.display(target)}.")
