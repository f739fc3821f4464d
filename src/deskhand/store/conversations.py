"""What chats have said, which task each one continues, and which events they have yet to be told of.

A message stops being unread in the transaction that logs it as a task's message, and news is noted in the
transaction of its event. So a kill at any moment neither repeats nor loses either.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from deskhand.core import events as e
from deskhand.core.values import Value
from deskhand.store.database import Database

KEPT = timedelta(days=90)
"""How long a message's id is known. Platforms deliver again for hours, or a day at most."""


class Conversation(Value):
    """A chat, or one thread of it."""

    id: int
    channel: str
    chat: str
    thread: str
    direct: bool
    token: str
    task: str | None


@dataclass(frozen=True)
class Unread:
    id: int
    conversation: int
    body: str
    last_post: int
    """The last that had been sent there when the message came. Its writer cannot have seen a later one.

    It is -1 for a message that had to wait, which answers no ask.
    """

    @property
    def was_held(self) -> bool:
        return self.last_post < 0


@dataclass(frozen=True)
class News:
    event: e.Event
    conversation: int | None
    """The one that waits for this task's answer."""


def is_news(event: object) -> bool:
    return isinstance(event, e.AskOpened | e.TurnEnded) or (isinstance(event, e.Notice) and event.alert is not None)


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, conversation: int) -> Conversation | None:
        rows = self._database.rows("SELECT * FROM conversations WHERE id = ?", conversation)
        return Conversation.model_validate({**rows[0]}) if rows else None

    def find(self, channel: str, chat: str, thread: str = "") -> Conversation | None:
        query = "SELECT id FROM conversations WHERE channel = ? AND chat = ? AND thread = ?"
        return self.get(self._database.value(query, channel, chat, thread))

    def open(self, channel: str, chat: str, thread: str = "", *, direct: bool) -> Conversation:
        self._database.execute(
            "INSERT OR IGNORE INTO conversations (channel, chat, thread, direct) VALUES (?, ?, ?, ?)",
            *(channel, chat, thread, direct),
        )
        conversation = self.find(channel, chat, thread)
        assert conversation is not None
        return conversation

    def unbind(self, conversation: int) -> None:
        self._database.execute("UPDATE conversations SET task = NULL WHERE id = ?", conversation)

    def close(self, channel: str, chat: str | None = None) -> None:
        """Forgets a chat, or all of a channel's, with whatever had yet to be read or sent there."""
        which = "SELECT id FROM conversations WHERE channel = ?1 AND (?2 IS NULL OR chat = ?2)"
        self._database.execute(f"UPDATE chat_messages SET body = NULL WHERE conversation IN ({which})", channel, chat)
        self._database.execute(f"DELETE FROM chat_posts WHERE conversation IN ({which})", channel, chat)
        self._database.execute(f"DELETE FROM conversations WHERE id IN ({which})", channel, chat)

    def hear(self, conversation: Conversation, message: str, body: str, token: str, now: datetime) -> bool:
        """Whether the message is new."""
        new = self._database.rows(
            "INSERT OR IGNORE INTO chat_messages (channel, chat, message, conversation, body, at, last_post)"
            " SELECT ?1, ?2, ?3, ?4, ?5, ?6, coalesce(max(id), 0) FROM chat_posts"
            " WHERE conversation = ?4 AND state IN ('sending', 'sent', 'unknown') RETURNING id",
            *(conversation.channel, conversation.chat, message, conversation.id, body, now.timestamp()),
        )
        if new and token:
            self._database.execute("UPDATE conversations SET token = ? WHERE id = ?", token, conversation.id)
        return bool(new)

    def unread(self, channel: str) -> list[Unread]:
        query = "SELECT id, conversation, body, last_post FROM chat_messages WHERE channel = ? AND body IS NOT NULL"
        return [Unread(*row) for row in self._database.rows(f"{query} ORDER BY id", channel)]

    def has_unread(self, conversation: int) -> bool:
        query = "SELECT 1 FROM chat_messages WHERE conversation = ? AND body IS NOT NULL"
        return bool(self._database.value(query, conversation))

    def mark_read(self, message: int) -> None:
        self._database.execute("UPDATE chat_messages SET body = NULL WHERE id = ?", message)

    def hold(self, message: int) -> bool:
        """Notes that it has to wait. False if that was known."""
        return bool(
            self._database.rows(
                "UPDATE chat_messages SET last_post = -1 WHERE id = ? AND last_post >= 0 RETURNING id", message
            )
        )

    def take_news(self) -> list[News]:
        """Call it in the transaction that queues the posts."""
        rows = self._database.rows("SELECT body, conversation FROM chat_news JOIN events USING (seq) ORDER BY seq")
        self._database.execute("DELETE FROM chat_news")
        return [News(e.parse_event(body), conversation) for body, conversation in rows]

    def prune(self, now: datetime) -> None:
        before = (now - KEPT).timestamp()
        self._database.execute("DELETE FROM chat_messages WHERE at < ? AND body IS NULL", before)
        self._database.execute("DELETE FROM chat_posts WHERE at < ? AND state = 'sent'", before)

    def project(self, event: e.Event) -> None:
        match event:
            case e.UserWrote(chat_message=int(message)):
                self.mark_read(message)
                self._database.execute(
                    "UPDATE conversations SET task = ?, waiting = 1"
                    " WHERE id = (SELECT conversation FROM chat_messages WHERE id = ?)",
                    *(event.task, message),
                )
            case e.UserWrote() if event.text or event.attachments:
                # What the user asks elsewhere is answered there, and not in front of a group.
                self._database.execute("UPDATE conversations SET waiting = 0 WHERE task = ?", event.task)
            case _ if is_news(event):
                self._database.execute(
                    "INSERT INTO chat_news SELECT ?1, (SELECT id FROM conversations WHERE waiting"
                    " AND task = (SELECT coalesce(lead, id) FROM tasks WHERE id = ?2))"
                    " WHERE EXISTS (SELECT 1 FROM conversations)",
                    *(event.seq, event.task),
                )

    def forget(self, task: str) -> None:
        self._database.execute("UPDATE conversations SET task = NULL WHERE task = ?", task)
        self._database.execute("DELETE FROM chat_posts WHERE task = ?", task)
