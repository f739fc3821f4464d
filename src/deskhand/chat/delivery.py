"""Sends one part of a message: a piece of text, or a file."""

import hashlib
from collections.abc import Sequence

from deskhand.chat.interface import Button, Connection, MarkupError, NotSentError, Place, Post, Upload
from deskhand.chat.rendering import Piece


async def deliver(
    connection: Connection, place: Place, part: Piece | Upload, identity: str, buttons: Sequence[Button] = ()
) -> None:
    """`identity` is the same for each try at this part, and for no other."""
    if isinstance(part, Upload):
        check_file(connection, part.name, len(part.data))
        await connection.upload(place, part, _key(identity))
        return
    try:
        await connection.post(place, Post(text=part.marked, buttons=tuple(buttons)), _key(identity))
    except MarkupError:
        await connection.post(place, Post(text=part.plain, plain=True), _key(f"{identity} plain"))


def check_file(connection: Connection, name: str, size: int) -> None:
    if not connection.max_file_bytes:
        raise NotSentError(f"This channel cannot carry files, such as {name}.")
    if size > connection.max_file_bytes:
        raise NotSentError(f"{name} is over this channel's limit of {connection.max_file_bytes >> 20} MB.")
    if not size:
        raise NotSentError(f"{name} is empty.")


def _key(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()[:32]
