"""A WeCom smart robot's long connection on loopback. A new connection ends the old one."""

import base64
import hashlib
import json
import threading
from contextlib import suppress
from urllib.parse import quote

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from websockets.exceptions import ConnectionClosed

from tests.support.chat import Shown
from tests.support.chat_socket import SocketStandIn
from tests.support.loopback import Http

BOT, SECRET, KEY = "aib-for-tests", "wecom-secret-for-tests", bytes(range(32))
_CODES = {None: 0, "refuse": 93006, "busy": 846607, "lost": None}


class WeComServer(SocketStandIn):
    platform = "wecom"
    owner, colleague, group = "mara", "theo", "wrSales"
    has_threads = has_buttons = has_markup = hears_unaddressed = False

    def __init__(self):
        super().__init__()
        self.values = {"bot_id": BOT, "secret": SECRET, "api_url": self.socket_url}
        self.wrong_values = {"secret": "some-other-secret"}
        self.subscriptions, self.answers_pings, self._uploads = 0, True, {}

    def attachment(self, file):
        self.files[key := f"/{next(self._numbers)}"] = file
        about = {"url": self.origin + key, "aeskey": base64.b64encode(KEY).decode().rstrip("=")}
        return {"msgtype": "file", "file": about}

    def push(self, said, **more):
        text = {"msgtype": "text", "text": {"content": "@Deskhand " * said.mention + said.text}}
        where = {"chattype": "single"} if said.direct else {"chattype": "group", "chatid": said.chat}
        body = {"msgid": f"m{said.number}", "aibotid": BOT, "from": {"userid": said.sender}, **where, **more}
        body |= self.attachment(said.file) if said.file else text
        if said.direct or said.mention:
            headers = {"req_id": f"r{next(self._numbers)}"}
            self.emit(json.dumps({"cmd": "aibot_msg_callback", "headers": headers, "body": body}))

    def answer(self, received):
        name, data = self.files[received.path]
        padding, cipher = 32 - len(data) % 32, Cipher(algorithms.AES(KEY), modes.CBC(KEY[:16])).encryptor()
        sealed = cipher.update(data + bytes([padding]) * padding)
        headers = {"content-disposition": f'attachment; filename="{quote(name)}"'}
        return Http(206, sealed[:1], headers) if "range" in received.headers else Http(200, sealed, headers)

    def converse(self, socket):
        first = json.loads(socket.recv())
        right = (first["cmd"], first["body"]) == ("aibot_subscribe", {"bot_id": BOT, "secret": SECRET})
        if right:
            self.subscriptions += 1
            self._displace(self.socket)
            self.admit(socket)
        socket.send(json.dumps({"headers": first["headers"], "errcode": 0 if right else 853000}))
        for frame in map(json.loads, socket if right else ()):
            if frame["cmd"] == "ping" and not self.answers_pings:
                continue
            code, body = self._obey(frame["cmd"], frame.get("body"))
            if code is None:
                return
            socket.send(json.dumps({"headers": frame["headers"], "errcode": code, "errmsg": "", "body": body}))

    def _displace(self, old):
        if old:
            body = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            with suppress(ConnectionClosed):
                old.send(json.dumps({"cmd": "aibot_event_callback", "headers": {"req_id": "bye"}, "body": body}))
            threading.Thread(target=old.close, daemon=True).start()

    def _obey(self, command, body):
        match command, body:
            case "ping", None:
                return 0, None
            case "aibot_upload_media_init", _:
                self._uploads[key := f"u{next(self._numbers)}"] = (body, {})
                return 0, {"upload_id": key}
            case "aibot_upload_media_chunk", _ if len(chunk := base64.b64decode(body["base64_data"])) <= 512 * 1024:
                self._uploads[body["upload_id"]][1][body["chunk_index"]] = chunk
                return 0, None
            case "aibot_upload_media_finish", {"upload_id": key}:
                about, chunks = self._uploads[key]
                data = b"".join(chunks[index] for index in range(about["total_chunks"]))
                assert (len(data), hashlib.md5(data).hexdigest()) == (about["total_size"], about["md5"])
                self.files[key] = (about["filename"], data)
                return 0, {"media_id": key}
            case "aibot_send_msg", {"msgtype": "markdown", "markdown": {"content": text}} if (
                len(text.encode()) <= 20480
            ):
                return _CODES[self.show(Shown(body["chatid"], text))], None
            case "aibot_send_msg", {"msgtype": "file", "file": {"media_id": key}}:
                return _CODES[self.show(Shown(body["chatid"], file=self.files[key]))], None
        return 40058, None
