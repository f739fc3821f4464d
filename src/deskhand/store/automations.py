"""Automations, when each is next due, and what it has seen in the folder that it watches."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime

from deskhand.core.automations import Automation
from deskhand.core.errors import NotFoundError
from deskhand.core.values import Value
from deskhand.store.database import Database


class Standing(Value):
    automation: Automation
    paused: bool = False
    next_due: datetime | None = None
    """The earliest firing that has not been claimed."""


class AutomationList:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Standing]:
        return self._where("1 ORDER BY name")

    def find(self, name_or_id: str) -> Standing | None:
        return next(iter(self._where("id = ?1 OR name = ?1 ORDER BY id = ?1 DESC", name_or_id.strip())), None)

    def get(self, name_or_id: str) -> Standing:
        if found := self.find(name_or_id):
            return found
        raise NotFoundError(f"There is no automation {name_or_id}. `deskhand automations list` names them.")

    def behind(self, task: str) -> Automation | None:
        """The one that this task, or its lead, is a run of."""
        found = self._where(
            "id = (SELECT automation FROM runs WHERE task = (SELECT coalesce(lead, id) FROM tasks WHERE id = ?))", task
        )
        return found[0].automation if found else None

    def due(self, now: datetime) -> list[Standing]:
        return self._where("NOT paused AND next_due <= ? ORDER BY next_due", now.timestamp())

    def watching(self) -> list[Automation]:
        return [standing.automation for standing in self._where("kind = 'file' AND NOT paused")]

    def put(self, automation: Automation) -> None:
        self._database.execute(
            "INSERT INTO automations (id, name, kind, body) VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT (id) DO UPDATE SET name = ?2, kind = ?3, body = ?4",
            *(automation.id, automation.name, automation.trigger.kind, automation.model_dump_json()),
        )

    def set_due(self, automation: str, due: datetime | None) -> None:
        self._database.execute("UPDATE automations SET next_due = ? WHERE id = ?", due and due.timestamp(), automation)

    def set_paused(self, automation: str, paused: bool) -> None:
        self._database.execute("UPDATE automations SET paused = ? WHERE id = ?", paused, automation)

    def remove(self, automation: str) -> None:
        with self._database.transaction():
            self._database.execute("DELETE FROM automations WHERE id = ?", automation)
            self._database.execute("DELETE FROM runs WHERE automation = ?", automation)
            self.set_files(automation, {})

    def files(self, automation: str) -> dict[str, str]:
        rows = self._database.rows("SELECT name, stamp FROM watched_files WHERE automation = ?", automation)
        return {os.fsdecode(name): stamp for name, stamp in rows}

    def set_files(self, automation: str, stamps: Mapping[str, str]) -> None:
        with self._database.transaction():
            old = self.files(automation)
            for name in old.keys() - stamps.keys():
                self._database.execute(
                    "DELETE FROM watched_files WHERE automation = ? AND name = ?", automation, os.fsencode(name)
                )
            for name, stamp in stamps.items() - old.items():
                self._database.execute(
                    "REPLACE INTO watched_files VALUES (?, ?, ?)", automation, os.fsencode(name), stamp
                )

    def _where(self, condition: str, *values: object) -> list[Standing]:
        return [
            Standing(
                automation=Automation.model_validate_json(body),
                paused=paused,
                next_due=None if due is None else datetime.fromtimestamp(due, UTC),
            )
            for body, paused, due in self._database.rows(
                f"SELECT body, paused, next_due FROM automations WHERE {condition}", *values
            )
        ]
