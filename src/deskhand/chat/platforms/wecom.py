"""WeCom: a smart robot on its long connection, which carries messages, sends and uploads alike.

A robot has one connection, and a new one ends the old. So whoever listens also sends on that same socket.
"""

import asyncio
import base64
import hashlib
import json
import re
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.message import Message
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from deskhand.chat.ciphers import decrypt
from deskhand.chat.fields import address_field
from deskhand.chat.interface import (
    Connection,
    Field,
    Incoming,
    Listener,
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
from deskhand.chat.rendering import Markdown
from deskhand.chat.upkeep import alongside, every
from deskhand.chat.wire import Wire, in_doubt, rate_limited
from deskhand.settings.models import NetworkSettings

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

_CHUNK_BYTES = 512 * 2**10
_ANSWER_SECONDS = 30
_PING_SECONDS = 30
_FIRST_BYTE = {"Range": "bytes=0-0"}
_MENTION = re.compile(r"^@\S+|(?<!\S)@\S+$")


class _Line:
    """One socket. Answers go to whoever asked, and messages into a queue, which ends with None."""

    def __init__(self, socket: "ClientConnection") -> None:
        self.messages: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self.ended = ""
        self._socket = socket
        self._waiting: dict[str, asyncio.Queue[dict[str, Any]]] = {}

    async def read(self) -> None:
        try:
            async for text in self._socket:
                match json.loads(text):
                    case {"cmd": "aibot_msg_callback", "body": message}:
                        self.messages.put_nowait(message)
                    case {"body": {"event": {"eventtype": "disconnected_event"}}}:
                        self.ended = "Another program connected as this WeCom robot. Give each its own robot."
                    case {"headers": {"req_id": request}} as answer if request in self._waiting:
                        self._waiting[request].put_nowait(answer)
        finally:
            self.ended = self.ended or "The connection to WeCom was lost."
            self.messages.put_nowait(None)
            for waiting in self._waiting.values():
                waiting.put_nowait({})

    async def ping(self) -> None:
        try:
            await self.ask("ping")
        except NotSentError:
            await self._socket.close()

    async def ask(self, command: str, body: dict[str, Any] | None = None, *, delivers: bool = False) -> Any:
        from websockets.exceptions import ConnectionClosed

        if self.ended:
            raise TryLaterError(self.ended)
        request, answer = f"{command}_{uuid.uuid4().hex}", {}
        frame = {"cmd": command, "headers": {"req_id": request}, **({"body": body} if body else {})}
        self._waiting[request] = asyncio.Queue()
        try:
            with suppress(ConnectionClosed, TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await self._socket.send(json.dumps(frame))
                    answer = await self._waiting[request].get()
        finally:
            del self._waiting[request]
        match answer.get("errcode"):
            case 0:
                return answer.get("body")
            case None | -1:
                raise in_doubt("WeCom did not confirm the request.", delivers)
            case 45009 | 45033 | 846607:
                raise rate_limited("WeCom")
            case code if command == "aibot_subscribe":
                raise NotSentError(f"WeCom refused the Bot ID or the Secret ({code}). Copy both again.")
            case code:
                raise NotSentError(f"WeCom refused: {answer.get('errmsg')} ({code}). Is the robot in that chat?")


class WeCom(Connection):
    dialect = Markdown(limit=20480, unit="utf-8", max_tables=5)
    max_file_bytes = 20 * 2**20

    def __init__(self, values: Mapping[str, str], network: NetworkSettings) -> None:
        self._values = values
        self._wire = Wire("WeCom", network)
        self._listens = False
        self._line: _Line | None = None
        self._turn = asyncio.Lock()

    async def check(self) -> str:
        async with self._borrow():
            return ""

    async def listen(self, listener: Listener) -> None:
        self._listens = True
        async with self._turn, self._open() as line, alongside(every(_PING_SECONDS, line.ping)):
            self._line = line
            listener.connected()
            while message := await line.messages.get():
                listener.heard(await self._incoming(message))
        raise TryLaterError(line.ended)

    async def post(self, place: Place, post: Post, key: str) -> None:
        async with self._borrow() as line:
            await _send(line, place, "markdown", content=post.text)

    async def upload(self, place: Place, file: Upload, key: str) -> None:
        starts = range(0, len(file.data), _CHUNK_BYTES)
        about = {"type": "file", "filename": file.name, "total_size": len(file.data), "total_chunks": len(starts)}
        digest = hashlib.md5(file.data, usedforsecurity=False).hexdigest()
        async with self._borrow() as line:
            upload = {"upload_id": (await line.ask("aibot_upload_media_init", about | {"md5": digest}))["upload_id"]}
            for index, start in enumerate(starts):
                chunk = base64.b64encode(file.data[start : start + _CHUNK_BYTES]).decode()
                await line.ask("aibot_upload_media_chunk", upload | {"chunk_index": index, "base64_data": chunk})
            stored = await line.ask("aibot_upload_media_finish", upload)
            await _send(line, place, "file", media_id=stored["media_id"])

    async def download(self, file: RemoteFile) -> bytes:
        encoded, _, address = file.reference.partition(" ")
        key = base64.b64decode(f"{encoded}==")
        return decrypt(await self._wire.download(address), key, iv=key[:16])

    async def close(self) -> None:
        await self._wire.close()

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[_Line]:
        # Its own pings take the place of WebSocket's, as in its SDK.
        async with self._wire.socket(self._values["api_url"], ping_interval=None) as socket:
            line = _Line(socket)
            async with alongside(line.read()):
                await line.ask("aibot_subscribe", {name: self._values[name] for name in ("bot_id", "secret")})
                yield line

    @asynccontextmanager
    async def _borrow(self) -> AsyncIterator[_Line]:
        if not self._listens:
            async with self._turn, self._open() as line:
                yield line
        elif self._line:
            yield self._line
        else:
            raise TryLaterError("WeCom is not connected yet.")

    async def _incoming(self, message: dict[str, Any]) -> Incoming:
        sender, direct, quote = message["from"]["userid"], message["chattype"] == "single", message.get("quote") or {}
        # A file cannot mention the robot, so in a group it comes as what a mention quotes.
        parts = (*_parts(message), *_parts(quote))
        return Incoming(
            id=message["msgid"],
            place=Place(chat=sender if direct else message["chatid"], direct=direct),
            sender=Person(id=sender, name=sender),
            text=_words(message) if direct else _MENTION.sub("", _words(message), count=1).strip(),
            quoted=_words(quote),
            files=tuple([await self._file(kind, part) for kind, part in parts if "aeskey" in part]),
        )

    async def _file(self, kind: str, part: dict[str, str]) -> RemoteFile:
        """Only the download tells a file's name."""
        header = Message()
        with suppress(NotSentError):
            first_byte = await self._wire.request(part["url"], delivers=False, method="GET", headers=_FIRST_BYTE)
            header["content-disposition"] = first_byte.headers.get("content-disposition", "")
        name = unquote(header.get_filename() or ("image.jpg" if kind == "image" else kind))
        return RemoteFile(name=name, reference=f"{part['aeskey']} {part['url']}")


async def _send(line: _Line, place: Place, kind: str, **content: str) -> None:
    message = {"chatid": place.chat, "chat_type": 1 if place.direct else 2, "msgtype": kind, kind: content}
    await line.ask("aibot_send_msg", message, delivers=True)


def _parts(message: dict[str, Any]) -> list[tuple[str, dict[str, str]]]:
    items = message["mixed"]["msg_item"] if "mixed" in message else [message]
    return [(item["msgtype"], item[item["msgtype"]]) for item in items if item.get("msgtype") in item]


def _words(message: dict[str, Any]) -> str:
    return "\n".join(part["content"] for _, part in _parts(message) if "content" in part).strip()


PLATFORMS = (
    Platform(
        name="wecom",
        title=Words(en="WeCom", zh="企业微信"),
        fields=(
            Field(name="bot_id", label=Words(en="Bot ID", zh="Bot ID")),
            Field(name="secret", label=Words(en="Secret", zh="Secret"), secret=True),
            address_field("wss://openws.work.weixin.qq.com"),
        ),
        steps=(
            Words(
                en="In WeCom's Workspace, open Smart Robot and create one in API mode. Give it a name without spaces.",
                zh="在企业微信的“工作台”打开“智能机器人”，以“API 模式”创建一个，名称中不要有空格。",
            ),
            Words(
                en="Choose the long connection, copy the Bot ID and the Secret, and save.",
                zh="连接方式选“使用长连接”，复制 Bot ID 和 Secret，然后保存。",
            ),
        ),
        connect=WeCom,
    ),
)
