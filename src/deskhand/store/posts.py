"""The outbox of the bot's own posts. Each is marked on disk before it is sent, so none is ever sent twice unasked."""

from datetime import datetime
from typing import Literal

from deskhand.core.values import Value
from deskhand.store.database import Database

PostState = Literal["due", "sending", "sent", "held", "failed", "unknown"]
"""A held post waits for the chat's next message, since the bot may only reply."""


class StoredPost(Value):
    id: int
    conversation: int
    body: str
    task: str | None
    ask: str | None
    state: PostState
    problem: str
    at: datetime


class Posts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, conversation: int, body: str, now: datetime, task: str | None, ask: str | None) -> None:
        self._database.execute(
            "INSERT INTO chat_posts (conversation, body, at, task, ask) VALUES (?, ?, ?, ?, ?)",
            *(conversation, body, now.timestamp(), task, ask),
        )

    def next_due(self, channel: str) -> StoredPost | None:
        """Within a conversation, none overtakes another."""
        not_behind = "conversation NOT IN (SELECT conversation FROM chat_posts WHERE state = 'held')"
        return next(iter(self._of(channel, f"state = 'due' AND {not_behind} ORDER BY id LIMIT 1")), None)

    def interrupted(self, channel: str) -> list[StoredPost]:
        return self._of(channel, "state = 'sending'")

    def undelivered(self, channel: str) -> list[StoredPost]:
        return self._of(channel, "state IN ('held', 'failed', 'unknown') ORDER BY id")

    def mark(self, post: int, state: PostState, problem: str = "") -> None:
        with self._database.transaction(sync=state == "sending"):
            self._database.execute(
                "UPDATE chat_posts SET state = ?1, problem = ?2, body = iif(?1 = 'sent', '', body) WHERE id = ?3",
                *(state, problem, post),
            )

    def release(self, conversation: int) -> None:
        query = "UPDATE chat_posts SET state = 'due' WHERE conversation = ? AND state = 'held'"
        self._database.execute(query, conversation)

    def drop(self, post: int) -> None:
        self._database.execute("DELETE FROM chat_posts WHERE id = ?", post)

    def ask_of(self, post: int) -> str | None:
        ask: str | None = self._database.value("SELECT ask FROM chat_posts WHERE id = ?", post)
        return ask

    def asks_shown(self, conversation: int, last_post: int) -> list[str]:
        """Those that still wait."""
        rows = self._database.rows(
            "SELECT DISTINCT ask FROM chat_posts JOIN asks ON asks.id = ask WHERE open AND conversation = ?"
            " AND chat_posts.id <= ? AND state IN ('sending', 'sent', 'unknown')",
            *(conversation, last_post),
        )
        return [ask for (ask,) in rows]

    def _of(self, channel: str, condition: str) -> list[StoredPost]:
        ours = "(SELECT channel FROM conversations WHERE id = conversation) = ?"
        rows = self._database.rows(f"SELECT * FROM chat_posts WHERE {ours} AND {condition}", channel)
        return [StoredPost.model_validate({**row}) for row in rows]
