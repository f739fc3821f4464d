"""The recovery key of the encrypted store."""

import sys

import click

from deskhand.cli.wiring import person_present


@click.group()
def key() -> None:
    """Export or restore the key that your tasks are encrypted with."""


@key.command()
def export() -> None:
    """Print the recovery key. Keep it somewhere safe: without it, a lost keychain means lost tasks."""
    from deskhand.app import open_store
    from deskhand.settings.home import Home
    from deskhand.vault.store_key import spell_key

    store, secret = open_store(Home.locate())
    store.close()
    click.echo(spell_key(secret))


@key.command()
def restore() -> None:
    """Put the recovery key back. It is read from the terminal or standard input."""
    from deskhand.app import restore_key
    from deskhand.settings.home import Home
    from deskhand.vault.store_key import parse_key

    restore_key(Home.locate(), parse_key(read_secret("Recovery key")))
    click.echo("The key is back in place.")


def read_secret(prompt: str) -> str:
    """Never from an argument, which other users and the shell's history could see."""
    return str(click.prompt(prompt, hide_input=True) if person_present() else sys.stdin.readline()).strip()
