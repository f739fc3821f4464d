"""The chat accounts that the user has set up, and who may use each. Their secrets are in the vault."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from deskhand.core.errors import NotFoundError
from deskhand.core.values import AbsolutePath, Text, Value
from deskhand.store.database import Database

Language = Literal["en", "zh"]


class Member(Value):
    """A person who has been paired."""

    id: str
    name: Text
    alias: Text
    """Fixed on pairing, so that a grant outlasts a change of name."""
    owner: bool
    chat: str | None = None
    """Their direct chat with the bot, once they have written there."""


class Group(Value):
    id: str
    name: Text
    alias: Text
    allowed: bool
    """If not, a paired person has only mentioned the bot there."""


class Pairing(Value):
    code: str
    owner: bool
    expires: datetime


class LineStatus(Value):
    state: Literal["off", "connecting", "connected", "failing"] = "off"
    problem: Text = ""


class Channel(Value):
    name: Text
    platform: str
    values: dict[str, Text]
    """The fields that are not secret."""
    revision: str
    """Changes with any field, secret or not."""
    bot: Text = ""
    language: Language = "en"
    """Of the bot's own notices."""
    folder: AbsolutePath | None = None
    """Where its tasks work. None is the server's default folder."""
    mirror: bool = True
    """Owners also hear of the asks and failures of tasks that did not begin in this channel."""
    members: tuple[Member, ...] = ()
    groups: tuple[Group, ...] = ()
    pairing: Pairing | None = None
    status: LineStatus = LineStatus()

    def member(self, person: str) -> Member | None:
        return next((member for member in self.members if member.id == person), None)

    def group(self, chat: str) -> Group | None:
        return next((group for group in self.groups if group.id == chat), None)


class ChannelList:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Channel]:
        rows = self._database.rows("SELECT body FROM channels ORDER BY name")
        return [Channel.model_validate_json(body) for (body,) in rows]

    def find(self, name: str) -> Channel | None:
        body = self._database.value("SELECT body FROM channels WHERE name = ?", name)
        return Channel.model_validate_json(body) if body else None

    def get(self, name: str) -> Channel:
        if channel := self.find(name):
            return channel
        raise NotFoundError(f"There is no channel {name}. `deskhand channels` lists them.")

    def put(self, channel: Channel) -> None:
        with self._database.transaction(sync=True):
            self._database.execute("REPLACE INTO channels VALUES (?, ?)", channel.name, channel.model_dump_json())

    def change(self, name: str, fields: Callable[[Channel], dict[str, object]]) -> Channel:
        """Nobody can write between the look at the channel and the change."""
        with self._database.transaction(sync=True):
            channel = self.get(name)
            self.put(changed := channel.model_copy(update=fields(channel)))
        return changed

    def delete(self, name: str) -> None:
        self._database.execute("DELETE FROM channels WHERE name = ?", name)
