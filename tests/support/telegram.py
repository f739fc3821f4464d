"""Telegram's Bot API on loopback. It refuses long texts and unbalanced markup, as the service does."""

import itertools
import threading
from xml.etree import ElementTree

from tests.support.chat import Shown, StandIn, form_of
from tests.support.loopback import Http, Loopback

TOKEN = "4242:telegram-token-for-tests"
BOT = {"id": 4242, "is_bot": True, "first_name": "Deskhand", "username": "desk_bot"}
_TAGS = {"b", "i", "s", "code", "pre", "a", "blockquote"}


def _ok(result):
    return Http(200, {"ok": True, "result": result})


def _error(code, description, **headers):
    return Http(code, {"ok": False, "error_code": code, "description": description}, headers)


_FAULTS = {
    None: _ok({"message_id": 1}),
    "refuse": _error(403, "Forbidden: bot was kicked from the group chat"),
    "markup": _error(400, "Bad Request: can't parse entities"),
    "busy": _error(429, "Too Many Requests: retry after 0", **{"retry-after": "0"}),
    "lost": Http(502, "Bad Gateway"),
}


class TelegramServer(StandIn, Loopback):
    platform = "telegram"
    owner, colleague, group = "101", "102", "-1005"
    has_threads = False

    def __init__(self):
        StandIn.__init__(self)
        Loopback.__init__(self)
        self.values = {"token": TOKEN, "api_url": self.origin}
        self.wrong_values = {"token": "4242:some-other-token"}
        self.updates, self._files = [], {}
        self._ids = itertools.count(1)
        self._dropped = threading.Event()

    def user(self, person):
        return {"id": int(person), "is_bot": False, "first_name": "Mara" if person == self.owner else "Theo"}

    def message(self, chat, **fields):
        kind = {"type": "supergroup", "title": "Sales team"} if chat.startswith("-") else {"type": "private"}
        return {"message_id": 0, "date": 1, "chat": {"id": int(chat), **kind}, **fields}

    def update(self, **fields):
        self.updates.append({"update_id": next(self._ids), **fields})

    def push(self, said):
        text = f"@desk_bot {said.text}" if said.mention else said.text
        fields = {"message_id": said.number, "from": self.user(said.sender), "text": text}
        if said.file:
            self._files[f"f{said.number}"] = said.file[1]
            fields |= {"caption": fields.pop("text")}
            fields |= {"document": {"file_id": f"f{said.number}", "file_name": said.file[0]}}
        self.update(message=self.message(said.chat, **fields))

    def press(self, shown, label, sender):
        query = {"id": str(next(self._numbers)), "from": self.user(sender), "data": shown.buttons[label]}
        self.update(callback_query=query | {"message": self.message(shown.chat)})

    def drop(self):
        self._dropped.set()

    def answer(self, received):
        match received.path.split("/")[1:]:
            case ["file", bot, name] if bot == f"bot{TOKEN}":
                return Http(200, self._files[name])
            case [bot, _] if bot != f"bot{TOKEN}":
                return _error(401, "Unauthorized")
            case [_, "getMe"]:
                return _ok(BOT)
            case [_, "getUpdates"]:
                return self._poll(received.body)
            case [_, "sendMessage"]:
                return self._send(received.body)
            case [_, "sendDocument"]:
                form = form_of(received)
                return _FAULTS[self.show(Shown(form["chat_id"], file=form["document"]))]
            case [_, "getFile"]:
                return _ok({"file_path": received.body["file_id"]})
            case [_, "answerCallbackQuery"]:
                return _ok(True)
        return _error(404, "Not Found")

    def _poll(self, query):
        while self.updates and self.updates[0]["update_id"] < query["offset"]:
            self.updates.pop(0)
        for _ in range(query["timeout"] * 100):
            if self.updates or self._dropped.is_set() or self.closing.wait(0.01):
                break
        if self._dropped.is_set():
            self._dropped.clear()
            return Http(502, "Bad Gateway")
        return _ok(list(self.updates))

    def _send(self, body):
        visible = body["text"]
        if marked := body.get("parse_mode") == "HTML":
            try:
                root = ElementTree.fromstring(f"<b>{visible}</b>")
            except ElementTree.ParseError:
                return _FAULTS["markup"]
            if {element.tag for element in root.iter()} - _TAGS:
                return _FAULTS["markup"]
            visible = "".join(root.itertext())
        if not 0 < len(visible.strip().encode("utf-16-le")) // 2 <= 4096:
            return _error(400, "Bad Request: message is too long" if visible.strip() else "message text is empty")
        rows = body.get("reply_markup", {}).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        thread = str(body.get("message_thread_id", ""))
        return _FAULTS[self.show(Shown(str(body["chat_id"]), body["text"], thread, not marked, buttons))]
