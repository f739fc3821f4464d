"""A channel as the user is shown it."""

from datetime import datetime
from typing import Literal

from deskhand.app import App
from deskhand.channels.bridge import LOCK
from deskhand.channels.outbox import Content
from deskhand.chat.platforms import platform_named
from deskhand.chat.targets import targets_of
from deskhand.core.values import AbsolutePath, Text, Value
from deskhand.store.channels import Channel, Group, Language, Member
from deskhand.store.posts import PostState


class UndeliveredPost(Value):
    id: int
    state: PostState
    summary: Text
    problem: Text
    at: datetime


class ShownChannel(Value):
    name: Text
    platform: str
    listens: bool
    bot: Text
    values: dict[str, Text]
    state: Literal["off", "connecting", "connected", "failing", "sends"]
    problem: Text
    folder: AbsolutePath | None
    mirror: bool
    language: Language
    members: tuple[Member, ...]
    groups: tuple[Group, ...]
    inviting: bool
    targets: list[Text]
    undelivered: list[UndeliveredPost]


def overview(app: App, channel: Channel) -> ShownChannel:
    listens = platform_named(channel.platform).listens
    served = listens and app.locks.is_held(LOCK)
    return ShownChannel(
        **vars(channel),
        listens=listens,
        state=channel.status.state if served else "off" if listens else "sends",
        problem=channel.status.problem if served else "",
        inviting=bool(channel.pairing and channel.pairing.expires > app.store.log.now()),
        targets=[target.name for target in targets_of(channel)],
        undelivered=[
            UndeliveredPost(**vars(post), summary=Content.model_validate_json(post.body).summary[:200])
            for post in app.store.posts.undelivered(channel.name)
        ],
    )
