"""Slack: its Web API through its own SDK, and its events by Socket Mode.

The socket is ours, because the SDK's asyncio clients cannot take a proxy and certificates without aiohttp, and
because an event must be on disk before it is acknowledged.
"""

import asyncio
import html
import json
import logging
import re
from collections.abc import Mapping
from functools import cached_property
from http.client import HTTPException
from typing import TYPE_CHECKING, Any
from urllib.error import URLError
from urllib.parse import quote, urlsplit

from deskhand.chat.fields import address_field
from deskhand.chat.interface import (
    Connection,
    Field,
    Incoming,
    Listener,
    MarkupError,
    NotSentError,
    Person,
    Place,
    Platform,
    Post,
    RemoteFile,
    TryLaterError,
    Upload,
    Words,
)
from deskhand.chat.mrkdwn import MRKDWN, slack_message
from deskhand.chat.wire import Wire, in_doubt, rate_limited
from deskhand.net.http import explain_connection, tls_context
from deskhand.net.routes import is_web_address, proxy_for
from deskhand.settings.models import NetworkSettings

if TYPE_CHECKING:
    from slack_sdk import WebClient
    from slack_sdk.web import SlackResponse

_WRITTEN = (None, "file_share", "thread_broadcast")
"""The subtypes of what a person writes. Edits, joins and the like have others."""
_MAY_HAVE_WORKED = ("internal_error", "fatal_error", "request_timeout", "service_unavailable")
_REFERENCE = re.compile(r"<([@#!]?)([^>|]*)(?:\|([^>]*))?>")

# The SDK logs failures that are reported anyway.
_SILENT = logging.Logger("slack", logging.CRITICAL)


class Slack(Connection):
    dialect = MRKDWN
    max_file_bytes = 200 * 2**20

    def __init__(self, values: Mapping[str, str], network: NetworkSettings) -> None:
        self._values = values
        self._network = network
        self._wire = Wire("Slack", network)
        self._host = urlsplit(values["api_url"]).hostname if is_web_address(values["api_url"]) else None

    async def check(self) -> str:
        me = await self._call("auth_test")
        await self._call("apps_connections_open", app_token=self._values["app_token"])
        return f"@{me['user']}"

    async def listen(self, listener: Listener) -> None:
        me = (await self._call("auth_test"))["user_id"]
        opened = await self._call("apps_connections_open", app_token=self._values["app_token"])
        async with self._wire.socket(opened["url"]) as socket:
            async for frame in socket:
                match json.loads(frame):
                    case {"type": "hello"}:
                        listener.connected()
                    case {"type": "disconnect"}:
                        return
                    case {"envelope_id": envelope, **rest}:
                        if message := _incoming(rest.get("payload"), me):
                            listener.heard(message)
                        await socket.send(json.dumps({"envelope_id": envelope}))

    async def post(self, place: Place, post: Post, key: str) -> None:
        message = slack_message(post) | {"channel": place.chat, "thread_ts": place.thread or None}
        if post.buttons:
            buttons = [
                {"type": "button", "text": {"type": "plain_text", "text": button.label}, "value": button.says}
                for button in post.buttons
            ]
            message["blocks"] = [
                {"type": "section", "text": {"type": "mrkdwn", "text": post.text, "verbatim": True}},
                {"type": "actions", "elements": buttons},
            ]
        await self._call("chat_postMessage", delivers=True, **message)

    async def upload(self, place: Place, file: Upload, key: str) -> None:
        # In its three steps, since only the last makes anything appear.
        slot = await self._call("files_getUploadURLExternal", filename=file.name, length=len(file.data))
        stored = await self._wire.request(slot["upload_url"], delivers=False, content=file.data)
        if not stored.is_success:
            raise NotSentError(f"Slack refused {file.name}: HTTP {stored.status_code}.")
        await self._call(
            "files_completeUploadExternal",
            delivers=True,
            files=[{"id": slot["file_id"], "title": file.name}],
            channel_id=place.chat,
            thread_ts=place.thread or None,
        )

    async def download(self, file: RemoteFile) -> bytes:
        # A file that is only linked lives elsewhere, and that host must not get the token.
        host = urlsplit(file.reference).hostname or ""
        if not f".{host}".endswith(f".{self._host}"):
            raise NotSentError("It is a link to another service. Upload the file itself.")
        return await self._wire.download(file.reference, headers={"Authorization": f"Bearer {self._values['token']}"})

    async def chat_name(self, place: Place) -> str:
        return str((await self._call("conversations_info", channel=place.chat))["channel"].get("name", ""))

    async def person_name(self, person: str) -> str:
        user = (await self._call("users_info", user=person))["user"]
        return str(user.get("real_name") or user["name"])

    async def close(self) -> None:
        await self._wire.close()

    @cached_property
    def _client(self) -> "WebClient":
        from slack_sdk import WebClient

        if self._host is None:
            raise NotSentError("The address of Slack's API is not a web address. Leave it empty.")
        address = urlsplit(self._values["api_url"])
        proxy = proxy_for(address.scheme, self._host, self._network.proxy)
        if proxy and proxy.startswith("socks"):
            raise NotSentError("Slack's SDK cannot use a SOCKS proxy. Set network.proxy to an http:// one.")
        tls = tls_context(self._network) if address.scheme == "https" else None
        # Its own retries would repeat a post whose answer was lost.
        client = WebClient(self._values["token"], address.geturl(), ssl=tls, retry_handlers=[], logger=_SILENT)
        client.proxy = proxy
        return client

    async def _call(self, method: str, *, delivers: bool = False, **arguments: Any) -> "SlackResponse":
        return await asyncio.to_thread(self._blocking_call, method, delivers, arguments)

    def _blocking_call(self, method: str, delivers: bool, arguments: dict[str, Any]) -> "SlackResponse":
        from slack_sdk.errors import SlackApiError

        try:
            response: SlackResponse = getattr(self._client, method)(**arguments)
        except SlackApiError as error:
            raise _refusal(error.response, delivers) from None
        except URLError as error:  # urllib raises it only until the request has been written whole.
            raise TryLaterError(explain_connection(error, self._host or "")) from None
        except (OSError, HTTPException):
            raise in_doubt("The connection to Slack broke before it answered.", delivers) from None
        return response


def _refusal(response: "SlackResponse", delivers: bool) -> Exception:
    reason = str(response.get("error", "")) if isinstance(response.data, dict) else ""
    if response.status_code == 429 or reason == "ratelimited":
        return rate_limited("Slack", {name.lower(): text for name, text in response.headers.items()}.get("retry-after"))
    if response.status_code >= 500 or reason in _MAY_HAVE_WORKED or not reason.isidentifier():
        return in_doubt(f"Slack failed with {reason if reason.isidentifier() else response.status_code}.", delivers)
    match reason:
        case "invalid_blocks" | "invalid_blocks_format" | "msg_blocks_too_long":
            return MarkupError(f"Slack refused the formatting: {reason}.")
        case "invalid_auth" | "not_authed" | "token_revoked" | "account_inactive" | "not_allowed_token_type":
            return NotSentError(f"Slack refused a token ({reason}). Copy both again: xoxb- and xapp-.")
        case "not_in_channel" | "channel_not_found":
            return NotSentError("The bot is not in that Slack channel. Invite it there.")
        case "missing_scope":
            return NotSentError(f"The Slack app lacks the scope {response.get('needed')}. Add it, and reinstall.")
        case _:
            return NotSentError(f"Slack refused: {reason}.")


def _incoming(payload: Any, me: str) -> Incoming | None:
    match payload:
        case {"event": {"type": "message" | "app_mention", "user": user, "channel": chat, "ts": stamp} as event}:
            if user == me or "bot_id" in event or "edited" in event or event.get("subtype") not in _WRITTEN:
                return None
            text, mentions = re.subn(rf"<@{me}(?:\|[^>]*)?>", "", event.get("text", ""))
            place = _place(chat, event)
            return Incoming(
                id=stamp,  # One mention comes as two events with different ids, but has one timestamp.
                place=place,
                sender=Person(id=user, name=""),
                text=_plain(text),
                addressed=place.direct or bool(mentions),
                quoted="\n".join(_plain(each.get("text", "")) for each in event.get("attachments", ())).strip(),
                is_reply=place.direct and "thread_ts" in event,
                files=tuple(
                    RemoteFile(name=each.get("name", "file"), reference=each.get("url_private_download", ""))
                    for each in event.get("files", ())
                ),
            )
        case {"type": "block_actions", "actions": [{"value": says, "action_ts": stamp}, *_], "message": message}:
            place, sender = _place(payload["channel"]["id"], message), Person(id=payload["user"]["id"], name="")
            return Incoming(id=f"press-{stamp}", place=place, sender=sender, text=says)
        case _:
            return None


def _place(chat: str, message: dict[str, Any]) -> Place:
    direct = chat.startswith("D")
    return Place(chat=chat, direct=direct, thread="" if direct else message.get("thread_ts", message["ts"]))


def _plain(text: str) -> str:
    def spelled(reference: re.Match[str]) -> str:
        sign, address, label = reference.groups()
        if sign:
            return sign.replace("!", "@") + (label or address).removeprefix("@")
        return (label or address) if not label or address.endswith(label) else f"{label} ({address})"

    return html.unescape(_REFERENCE.sub(spelled, text)).strip()


_ROOMS = ("channels", "groups", "im", "mpim")
_MANIFEST = {
    "display_information": {"name": "Deskhand"},
    "features": {
        "bot_user": {"display_name": "Deskhand"},
        "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
    },
    "oauth_config": {
        "scopes": {
            "bot": [
                *("app_mentions:read", "chat:write", "files:read", "files:write", "users:read"),
                *(f"{room}:{right}" for room in _ROOMS for right in ("history", "read")),
            ]
        }
    },
    "settings": {
        "socket_mode_enabled": True,
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {"bot_events": ["app_mention", *(f"message.{room}" for room in _ROOMS)]},
    },
}
_CREATE = f"https://api.slack.com/apps?new_app=1&manifest_json={quote(json.dumps(_MANIFEST, separators=(',', ':')))}"

PLATFORMS = (
    Platform(
        name="slack",
        title=Words(en="Slack", zh="Slack"),
        fields=(
            Field(name="token", label=Words(en="Bot token (xoxb-…)", zh="机器人令牌（xoxb-…）"), secret=True),
            Field(name="app_token", label=Words(en="App token (xapp-…)", zh="应用令牌（xapp-…）"), secret=True),
            address_field("https://slack.com/api/"),
        ),
        steps=(
            Words(
                en=f"[Create the Slack app]({_CREATE}). The link fills in its permissions and events.",
                zh=f"[创建 Slack 应用]({_CREATE})。链接已填好所需的权限和事件。",
            ),
            Words(
                en="Under Install App, install it to your workspace and copy the bot token.",
                zh="在 Install App 页面把它安装到工作区，并复制机器人令牌。",
            ),
            Words(
                en="Under Basic Information, generate an app-level token with the scope `connections:write`.",
                zh="在 Basic Information 页面生成一个带 `connections:write` 权限的应用级令牌。",
            ),
        ),
        connect=Slack,
    ),
)
