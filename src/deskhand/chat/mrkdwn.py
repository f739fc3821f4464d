"""Slack's own markup, for its bot and its webhook."""

import html
from typing import Any, ClassVar

from deskhand.chat.interface import Post
from deskhand.chat.rendering import Dialect, without_fences


class _Mrkdwn(Dialect):
    marks: ClassVar = {"strong": ("*", "*"), "em": ("_", "_"), "s": ("~", "~"), "code": ("`", "`")}

    def escape(self, text: str) -> str:
        return html.escape(text, quote=False)

    def link(self, marked: str, url: str) -> str:
        return f"<{self.escape(url).replace('|', '%7C')}|{marked}>"

    def code(self, text: str) -> str:
        return f"```\n{self.escape(without_fences(text))}\n```"


MRKDWN = _Mrkdwn(limit=3000)
"""The most that a section above buttons holds."""


def slack_message(post: Post) -> dict[str, Any]:
    """Slack reads mentions in plain text too. A preview would fetch an address that the model composed."""
    text = MRKDWN.escape(post.text) if post.plain else post.text
    return {"text": text, "mrkdwn": not post.plain, "unfurl_links": False, "unfurl_media": False}
