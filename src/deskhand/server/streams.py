"""What has streamed and is not yet in the log, kept so that a window that opens in mid-reply sees all of it."""

from collections.abc import Iterator

from deskhand.core import events as e
from deskhand.core.messages import Delta

_KEPT_OUTPUT = 20_000


class Streams:
    def __init__(self) -> None:
        self._latest: dict[str, dict[tuple[str, str | None], Delta]] = {}

    def hear(self, task: str, item: e.Event | Delta) -> None:
        match item:
            case Delta(kind="restart") | e.ModelReplied() | e.CallFinished() | e.AskOpened() | e.TurnEnded():
                self._latest.pop(task, None)
            case Delta():
                streams, key = self._latest.setdefault(task, {}), (item.kind, item.call)
                text = (streams[key].text if key in streams else "") + item.text
                streams[key] = item.model_copy(update={"text": text[-_KEPT_OUTPUT:] if item.call else text})

    def so_far(self) -> Iterator[tuple[str, Delta]]:
        return ((task, delta) for task, streams in self._latest.items() for delta in streams.values())
