"""A message that reaches a task from a chat."""

from dataclasses import dataclass

from deskhand.core.asks import Question
from deskhand.core.errors import ConflictError
from deskhand.core.state import TaskState


class BusyError(ConflictError):
    """Somebody else's message has to wait for the end of the turn."""


@dataclass(frozen=True)
class Relayed:
    message: int
    """Its number in the store, where logging it also marks it as read."""
    platform: str
    outside: str = ""
    """What is not an owner's own words. The model gets it as data."""
    colleague: bool = False
    """All of it is from a paired person who is not an owner."""
    shared: bool = False
    """Others will read the answer, so a new task is told nothing that is remembered."""


def takes_colleagues(state: TaskState) -> bool:
    """A new message sets the open calls aside, and only an owner may do that to an approval."""
    return state.ended is not None or isinstance(state.open_ask, Question)
