"""The model's view of a task.

What is said while a reply or its calls are under way waits in a queue, and joins the history only before the next
reply. So a call's result always follows it directly, whatever order the events came in.
"""

import re

from deskhand.core.events import CallFinished, Compacted
from deskhand.core.messages import Call, Message, Reply, ToolResult, UserMessage

DROPPED = "[This output was dropped to save room. Make the call again if you need it.]"

# Data must not be able to close its own wrapper, or pass for the runtime's words.
_OUR_TAGS = re.compile(r"<(?=/?\s*(?:tool_output|deskhand)\b)", re.IGNORECASE)


class History:
    def __init__(self) -> None:
        self.settled: list[Message] = []
        self._queued: list[tuple[int, UserMessage]] = []

    def view(self) -> list[Message]:
        return [*self.settled, *(message for _, message in self._queued)]

    def queue(self, seq: int, message: UserMessage) -> None:
        self._queued.append((seq, message))

    def add_reply(self, reply: Reply, saw: int) -> None:
        self.settled += [message for seq, message in self._queued if seq <= saw]
        self._queued = [(seq, message) for seq, message in self._queued if seq > saw]
        self.settled.append(reply)

    def add_result(self, call: Call, finished: CallFinished) -> None:
        result = finished.result
        parts = [as_data(result.text) if result.text else "", finished.remark]
        text = "\n".join(part for part in parts if part) or "Done."
        self.settled.append(
            ToolResult(call=call, text=text, pictures=result.pictures, failed=finished.outcome != "done")
        )

    def compact(self, event: Compacted) -> None:
        if event.summary is None:
            self.settled[: event.count] = map(without_output, self.settled[: event.count])
        else:
            self.settled[: event.count] = [UserMessage(text=event.summary)]


def as_data(text: str) -> str:
    return f"<tool_output>\n{_OUR_TAGS.sub('&lt;', text)}\n</tool_output>"


def without_output(message: Message) -> Message:
    """Drops a long result's data, and keeps any remark after it."""
    if not isinstance(message, ToolResult) or (len(message.text) < 400 and not message.pictures):
        return message
    _, closed, remark = message.text.rpartition("</tool_output>")
    return message.model_copy(update={"text": DROPPED + remark, "pictures": ()}) if closed else message
