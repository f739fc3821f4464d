"""QQ's gateway and its HTTP API.

A bot may answer a message only a few times, and only for a while. After that the same words go as a message of the
bot's own, which QQ allows to some bots. If that is refused too, they wait for the next message.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from deskhand.chat.interface import (
    Connection,
    Listener,
    MarkupError,
    NotSentError,
    Place,
    Post,
    RemoteFile,
    TryLaterError,
    Upload,
    WindowClosedError,
)
from deskhand.chat.platforms.qq.messages import incoming, outgoing
from deskhand.chat.rendering import Markdown
from deskhand.chat.upkeep import AccessToken, alongside, every
from deskhand.chat.wire import Wire, in_doubt, rate_limited
from deskhand.settings.models import NetworkSettings

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _INVALID_SESSION = 0, 1, 2, 6, 7, 9
_CHATS_AND_PRESSES = 1 << 25 | 1 << 26
_FILE, _MEDIA_MESSAGE = 4, 7
_HEAD_BYTES = 10_002_432


class QQ(Connection):
    dialect = Markdown(limit=4000)
    max_file_bytes = 100 * 2**20

    def __init__(self, values: Mapping[str, str], network: NetworkSettings) -> None:
        self._values = values
        self._wire = Wire("QQ", network)
        self._token = AccessToken("QQ", self._fetch_token)
        self._session = ""
        self._sequence: int | None = None

    async def check(self) -> str:
        return str((await self._call("users/@me", method="GET")).get("username", ""))

    async def listen(self, listener: Listener) -> None:
        from websockets.exceptions import ConnectionClosed

        async with self._wire.socket((await self._call("gateway", method="GET"))["url"]) as socket:
            with suppress(ConnectionClosed):
                seconds = json.loads(await socket.recv())["d"]["heartbeat_interval"] / 1000
                await socket.send(json.dumps(await self._greeting()))
                async with alongside(every(seconds, lambda: self._beat(socket))):
                    await self._hear(socket, listener)
        match socket.close_code or 0:
            case 4004:
                raise self._token.refused()
            case 4013 | 4014 | 4914 | 4915 as code:
                raise NotSentError(f"QQ does not let this bot hear chats ({code}). Check its state at q.qq.com.")
            case code if code in (4006, 4007) or code >= 4900:
                self._session = ""

    async def post(self, place: Place, post: Post, key: str) -> None:
        await self._send(place, outgoing(post), key)

    async def upload(self, place: Place, file: Upload, key: str) -> None:
        chat = _path(place)
        about = {"file_type": _FILE, "file_name": file.name, "file_size": len(file.data)}
        digests = {
            "md5": _digest(file.data),
            "sha1": _digest(file.data, "sha1"),
            "md5_10m": _digest(file.data[:_HEAD_BYTES]),
        }
        plan = await self._call(f"{chat}/upload_prepare", json=about | digests)
        upload, size = {"upload_id": plan["upload_id"]}, int(plan["block_size"])
        for part in plan["parts"]:
            index = int(part["index"])
            data = file.data[(index - 1) * size : index * size]
            stored = await self._wire.request(part["presigned_url"], delivers=False, method="PUT", content=data)
            if not stored.is_success:
                raise NotSentError(f"QQ refused {file.name}: HTTP {stored.status_code}.")
            done = {"part_index": index, "block_size": len(data), "md5": _digest(data)}
            await self._call(f"{chat}/upload_part_finish", json=upload | done)
        whole = await self._call(f"{chat}/files", json=upload)
        await self._send(place, {"msg_type": _MEDIA_MESSAGE, "media": {"file_info": whole["file_info"]}}, key)

    async def download(self, file: RemoteFile) -> bytes:
        return await self._wire.download(file.reference)

    async def close(self) -> None:
        await self._wire.close()

    async def _greeting(self) -> dict[str, Any]:
        """A session that is resumed brings what was said meanwhile."""
        token = f"QQBot {await self._token.get()}"
        if self._session:
            return {"op": _RESUME, "d": {"token": token, "session_id": self._session, "seq": self._sequence}}
        self._sequence = None
        return {"op": _IDENTIFY, "d": {"token": token, "intents": _CHATS_AND_PRESSES, "shard": [0, 1]}}

    async def _beat(self, socket: "ClientConnection") -> None:
        if self._session:
            await socket.send(json.dumps({"op": _HEARTBEAT, "d": self._sequence}))

    async def _hear(self, socket: "ClientConnection", listener: Listener) -> None:
        async for text in socket:
            frame = json.loads(text)
            if frame["op"] == _INVALID_SESSION:
                self._session = ""
            if frame["op"] in (_RECONNECT, _INVALID_SESSION):
                return
            if frame["op"] != _DISPATCH:
                continue
            if frame["t"] == "READY":
                self._session = frame["d"]["session_id"]
            if frame["t"] in ("READY", "RESUMED"):
                listener.connected()
            if message := incoming(frame):
                listener.heard(message)
            self._sequence = frame.get("s", self._sequence)
            if frame["t"] == "INTERACTION_CREATE":
                with suppress(NotSentError):  # It only stops the button's spinner.
                    await self._call(f"interactions/{frame['d']['id']}", method="PUT", json={"code": 0})

    async def _send(self, place: Place, message: dict[str, Any], key: str) -> None:
        path = f"{_path(place)}/messages"
        if place.token:
            field, answered = place.token.split(" ", 1)
            reply = {field: answered, "msg_seq": int(key, 16) % 65535 + 1}
            with suppress(WindowClosedError):
                await self._call(path, delivers=True, json=message | reply)
                return
        await self._call(path, delivers=True, json=message)

    async def _fetch_token(self) -> tuple[str, float]:
        credentials = {"appId": self._values["app_id"], "clientSecret": self._values["app_secret"]}
        answer = await self._wire.json(self._values["token_url"], delivers=False, json=credentials)
        if answer.get("code") == 100001:
            raise rate_limited("QQ")
        if "access_token" not in answer:
            raise NotSentError(f"QQ refused the AppID or the AppSecret ({answer.get('code')}). Copy both again.")
        return answer["access_token"], float(answer["expires_in"])

    async def _call(self, path: str, *, delivers: bool = False, **options: Any) -> dict[str, Any]:
        address = f"{self._values['api_url'].rstrip('/')}/{path}"
        headers = {"Authorization": f"QQBot {await self._token.get()}"}
        response = await self._wire.request(address, delivers=delivers, headers=headers, **options)
        if response.status_code == 401:
            raise self._token.refused()
        try:
            answer: dict[str, Any] = response.json() if response.content else {}
        except ValueError:
            raise in_doubt(f"QQ's answer, HTTP {response.status_code}, cannot be read.", delivers) from None
        if answer.get("code") or not response.is_success:
            raise _refusal(answer.get("code") or response.status_code, answer.get("message", ""), delivers)
        return answer


def _refusal(code: int, reason: str, delivers: bool) -> Exception:
    refused = f"QQ refused: {reason} ({code})."
    match code:
        case 22009 | 304027 | 304103 | 40034005 | 40034024 | 40034025 | 40034026 | 40034102 | 40034128:
            return WindowClosedError("QQ lets the bot write there again only after somebody writes to it.")
        case 304023 | 304024 | 40054005:  # Held for review, or taken for a repeat.
            return in_doubt(f"QQ did not confirm the message: {reason} ({code}).", delivers)
        case 40034100 | 40093001:
            return TryLaterError(refused)
        case _ if any(word in reason.lower() for word in ("markdown", "keyboard")) or code == 304057:
            return MarkupError(refused)
        case _:
            return NotSentError(f"{refused} Check the bot's settings at q.qq.com.")


def _path(place: Place) -> str:
    return f"v2/{'users' if place.direct else 'groups'}/{place.chat}"


def _digest(data: bytes, kind: str = "md5") -> str:
    return hashlib.new(kind, data, usedforsecurity=False).hexdigest()
