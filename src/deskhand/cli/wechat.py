"""Signing in to WeChat, the one channel whose credentials come from a QR code."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskhand.cli.printing import say
from deskhand.cli.wiring import with_app

if TYPE_CHECKING:
    from deskhand.app import App
    from deskhand.store.channels import Language


@click.command()
@click.option("--name", default="wechat", show_default=True, help="The channel to add, or to sign in again.")
@click.option("--language", type=click.Choice(["en", "zh"]), default="zh", help="Of the bot's own notices.")
@click.option("--api-url", metavar="URL", help="In place of WeChat's own address.")
@with_app
async def wechat(app: App, name: str, language: Language, api_url: str | None) -> None:
    """Add personal WeChat as a channel, by scanning a QR code."""
    from deskhand.chat.platforms.wechat.api import ORIGIN, sign_in
    from deskhand.core.errors import ConflictError

    known = app.store.channels.find(name)
    if known and known.platform != "wechat":
        raise ConflictError(f"{name} is a {known.platform} channel. Choose another name with --name.")
    values = await sign_in(
        api_url or ORIGIN, app.config.current().network, _show, lambda: click.prompt("The digits that your phone shows")
    )
    if known:
        await app.channels.update(name, values)
        say(f"{name} is signed in again.")
    else:
        await app.channels.add("wechat", values, name=name, language=language)
        say(f"Added {name}. Start `deskhand`, then get in with `deskhand channels pair {name} --owner`.")


def _show(content: str) -> None:
    import segno

    segno.make_qr(content).terminal(compact=True)
    say(f"Scan it with WeChat, or open {content}")
