"""What a sleeping task waits for. Like a task that waits for a person, it holds no coroutine and no memory."""

from datetime import datetime

from deskhand.core.values import AbsolutePath, Text, Value


class Sleep(Value):
    until: datetime
    """It wakes then at the latest."""
    job: Text | None = None
    keeper: str | None = None
    """The lock that the job's process holds for as long as it lives."""
    file: AbsolutePath | None = None
    stamp: str | None = None
    """Of the file as it was. None if it was not there."""
    event: Text | None = None

    def __str__(self) -> str:
        awaited = [
            *([f"job {self.job} ends"] if self.job else []),
            *([f"{self.file.name} arrives or changes"] if self.file else []),
            *([f"the event {self.event}"] if self.event else []),
        ]
        return f"Asleep until {' or '.join([*awaited, f'{self.until:%Y-%m-%d %H:%M %z}'])}."
