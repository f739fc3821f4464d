"""Lists and lines. Text from files and models is only ever text here: it cannot move the cursor or hide itself."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pydantic import BaseModel

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def one_line(text: str, length: int = 200) -> str:
    line = harmless(" ".join(text.split()))
    return line if len(line) <= length else line[: length - 1] + "…"


def drop_output() -> None:
    """For when its reader has left, as `head` does. That must not end the work."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(text: str) -> None:
    click.echo(harmless(text))


def print_json(items: Iterable[BaseModel | dict[str, object]]) -> None:
    click.echo(
        json.dumps(
            [item if isinstance(item, dict) else item.model_dump(mode="json") for item in items], ensure_ascii=False
        )
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str) -> None:
    """Never wraps, so that ids can be copied and lines can be searched."""
    from rich.cells import cell_len, set_cell_size

    cells = [[one_line(str(cell), 400) for cell in row] for row in rows]
    if not cells:
        return click.echo(empty)
    widths = [max(map(cell_len, column)) for column in zip(headings, *cells, strict=True)]
    for number, row in enumerate([headings, *cells]):
        click.secho("  ".join(map(set_cell_size, row, widths)).rstrip(), bold=number == 0)
    return None


def money(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"
