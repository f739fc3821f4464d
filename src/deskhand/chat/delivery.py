"""Sends the parts of a message, which are pieces of text and files, and tells truly how far it got."""

import asyncio
import hashlib
from collections.abc import Sequence

from deskhand.chat.interface import Button, Connection, MarkupError, NotSentError, Place, Post, TryLaterError, Upload
from deskhand.chat.rendering import Piece
from deskhand.core.errors import DeskhandError, OutcomeUnknownError, explain

PAUSES = (1.0, 5.0, 20.0)
"""Seconds before each further try at a part that is known not to have arrived."""
_LONGEST_PAUSE = 60


async def deliver_all(connection: Connection, place: Place, parts: Sequence[Piece | Upload], identity: str) -> None:
    """Raises `OutcomeUnknownError` unless either all of them arrived or none can have."""
    for sent, part in enumerate(parts):
        try:
            await _persist(connection, place, part, f"{identity} {sent}")
        except Exception as error:
            refused = isinstance(error, NotSentError)
            if refused and not sent:
                raise DeskhandError(f"Nothing was sent. {error}") from None
            what = part.name if isinstance(part, Upload) else "text"
            before = f"The first {sent} of {len(parts)} parts arrived. " if sent else ""
            this = f"Part {sent + 1} ({what})" if len(parts) > 1 else "The message"
            after = " The rest was not sent." if sent + 1 < len(parts) else ""
            fate = "did not" if refused else "may or may not have arrived"
            raise OutcomeUnknownError(f"{before}{this} {fate}: {explain(error)}{after}") from None


async def _persist(connection: Connection, place: Place, part: Piece | Upload, identity: str) -> None:
    for pause in PAUSES:
        try:
            return await deliver(connection, place, part, identity)
        except TryLaterError as error:
            if error.seconds > _LONGEST_PAUSE:
                raise
            await asyncio.sleep(error.seconds or pause)
    return await deliver(connection, place, part, identity)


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
