"""A file as the text that a model gets."""

import sys
from contextlib import closing
from pathlib import Path

import click

from deskhand.cli.printing import harmless


@click.command()
@click.argument("file", type=Path)
def read(file: Path) -> None:
    """Print all of FILE as the text that a model gets."""
    from deskhand.documents.reading import Reader
    from deskhand.settings.home import Home

    home = Home.locate()
    home.create()
    shown = harmless if sys.stdout.isatty() else str
    with closing(Reader(home.cache)) as reader:
        sys.stdout.writelines(f"{shown(line)}\n" for line in reader.lines(file.absolute()))
