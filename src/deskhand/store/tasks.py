"""The list of tasks."""

from datetime import datetime
from typing import Any

from deskhand.core import events as e
from deskhand.core.errors import NotFoundError
from deskhand.core.values import Value
from deskhand.store.database import Database


class TaskSummary(Value):
    id: str
    title: str
    status: e.Status
    reason: str
    """Why it failed or stopped. A task that is waiting has one only while it sleeps."""
    setup: e.Setup
    project: str | None
    lead: str | None
    """The task that this one is a child of."""
    pinned: bool
    archived: bool
    created: datetime
    updated: datetime


class TaskList:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, task: str) -> TaskSummary:
        if rows := self._database.rows("SELECT * FROM tasks WHERE id = ?", task):
            return _summary(rows[0])
        raise NotFoundError(f"There is no task {task}. `deskhand tasks` lists them.")

    def recent(
        self, *, archived: bool = False, project: str | None = None, limit: int = -1, offset: int = 0
    ) -> list[TaskSummary]:
        """Pinned tasks first, then by their last change of status. Children are left out."""
        rows = self._database.rows(
            "SELECT * FROM tasks WHERE lead IS NULL AND archived = ?1 AND (?2 IS NULL OR project = ?2)"
            " ORDER BY pinned DESC, moved_seq DESC LIMIT ?3 OFFSET ?4",
            *(archived, project, limit, offset),
        )
        return [_summary(row) for row in rows]

    def running(self) -> list[str]:
        return [
            task for (task,) in self._database.rows("SELECT id FROM tasks WHERE status = 'running' AND +lead IS NULL")
        ]

    def children(self, task: str) -> list[str]:
        return [child for (child,) in self._database.rows("SELECT id FROM tasks WHERE lead = ? ORDER BY rowid", task)]

    def project(self, event: e.Event) -> None:
        match event:
            case e.TaskCreated():
                self._database.execute(
                    "INSERT INTO tasks (id, title, status, setup, project, created, updated, moved_seq, lead)"
                    " VALUES (?1, ?2, 'running', ?3, ?4, ?5, ?5, ?6, ?7)",
                    *(event.task, event.title, event.setup.model_dump_json(), event.project, str(event.at), event.seq),
                    event.lead and event.lead.task,
                )
            case e.SetupChanged():
                self._database.execute(
                    "UPDATE tasks SET setup = ? WHERE id = ?", event.setup.model_dump_json(), event.task
                )
            case e.Labelled():
                self._database.execute(
                    "UPDATE tasks SET title = coalesce(?, title), pinned = coalesce(?, pinned),"
                    " archived = coalesce(?, archived) WHERE id = ?",
                    *(event.title, event.pinned, event.archived, event.task),
                )
            case e.UserWrote() | e.Resumed() | e.AskAnswered() | e.StopRequested() | e.TeamWoken() | e.Woken():
                self._move(event, "running")
            case e.AskOpened() | e.TeamPaused():
                self._move(event, "waiting")
            case e.FellAsleep():
                self._move(event, "waiting", str(event.sleep))
            case e.TurnEnded():
                self._move(event, event.status, event.reason)

    def forget(self, task: str) -> None:
        self._database.execute("DELETE FROM tasks WHERE id = ?", task)

    def _move(self, event: e.Event, status: e.Status, reason: str = "") -> None:
        self._database.execute(
            "UPDATE tasks SET status = ?, reason = ?, updated = ?, moved_seq = ? WHERE id = ?",
            *(status, reason, str(event.at), event.seq, event.task),
        )


def _summary(row: Any) -> TaskSummary:
    return TaskSummary.model_validate({**row, "setup": e.Setup.model_validate_json(row["setup"])})
