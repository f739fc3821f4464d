"""Notices a model that is getting nowhere."""

from collections import deque

from deskhand.core.events import CallFinished
from deskhand.core.messages import Call

WARN_AFTER = 3
STOP_AFTER = 7
_LONGEST_CYCLE = 3


class Repeats:
    """Counts the replies in a row that brought nothing new: the same calls with the same results, or none that ran."""

    def __init__(self) -> None:
        self.count = 0
        self.warned = False
        self._recent: deque[int] = deque(maxlen=_LONGEST_CYCLE)
        self._current: list[tuple[str, str, str]] = []

    def add_result(self, call: Call, finished: CallFinished) -> None:
        if finished.outcome != "invalid":
            # Only the beginning: a long result ends by naming its own call.
            self._current.append((call.tool, call.arguments, finished.result.text[:2000]))

    def end_reply(self) -> None:
        signature = hash(tuple(self._current))
        if self._current and signature not in self._recent:
            self.count, self.warned = 0, False
        else:
            self.count += 1
        self._recent.append(signature)
        self._current.clear()
