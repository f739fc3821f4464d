"""The tasks that are asleep."""

from datetime import datetime

from deskhand.core import events as e
from deskhand.core.sleeps import Sleep
from deskhand.store.database import Database


class Sleeps:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, task: str) -> Sleep | None:
        return self._where("task = ?", task).get(task)

    def stirring(self, now: datetime) -> dict[str, Sleep]:
        """Those whose time has come, or whose job or file has to be looked at."""
        return self._where("watch OR until <= ?", now.timestamp())

    def awaiting(self, event: str) -> dict[str, Sleep]:
        return self._where("event = ?", event)

    def project(self, event: e.Event) -> None:
        match event:
            case e.FellAsleep(sleep=sleep):
                self._database.execute(
                    "INSERT INTO sleeps VALUES (?, ?, ?, ?, ?)",
                    *(event.task, sleep.until.timestamp(), bool(sleep.job or sleep.file), sleep.event),
                    sleep.model_dump_json(),
                )
            case e.Woken() | e.UserWrote() | e.StopRequested():
                self.forget(event.task)

    def forget(self, task: str) -> None:
        self._database.execute("DELETE FROM sleeps WHERE task = ?", task)

    def _where(self, condition: str, *values: object) -> dict[str, Sleep]:
        rows = self._database.rows(f"SELECT task, body FROM sleeps WHERE {condition}", *values)
        return {task: Sleep.model_validate_json(body) for task, body in rows}
