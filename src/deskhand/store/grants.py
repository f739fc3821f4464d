"""Every grant in force. Making and revoking one are audited."""

from collections.abc import Iterable
from datetime import datetime

from deskhand.core import events as e
from deskhand.core.errors import NotFoundError
from deskhand.core.grants import Grant
from deskhand.core.ids import new_id
from deskhand.core.values import Value
from deskhand.store.audit import AuditEntry, AuditTrail
from deskhand.store.database import Database


class HeldGrant(Value):
    id: str
    grant: Grant
    task: str | None = None
    project: str | None = None
    automation: str | None = None
    created: datetime | None


class Grants:
    def __init__(self, database: Database, audit: AuditTrail) -> None:
        self._database = database
        self._audit = audit

    def all(self) -> list[HeldGrant]:
        return self._where("1")

    def of_project(self, project: str) -> list[HeldGrant]:
        return self._where("project = ?", project)

    def of_automation(self, automation: str) -> list[HeldGrant]:
        return self._where("automation = ?", automation)

    def give_automation(self, automation: str, grants: Iterable[Grant], by: str, at: datetime) -> None:
        """Those that it lacks."""
        held = [each.grant for each in self.of_automation(automation)]
        for grant in grants:
            if grant not in held:
                self.add(HeldGrant(id=new_id("g"), grant=grant, automation=automation, created=at), by)

    def get(self, grant: str) -> HeldGrant:
        if found := self._where("id = ?", grant):
            return found[0]
        raise NotFoundError(f"There is no grant {grant}. `deskhand grants` lists them.")

    def add(self, held: HeldGrant, by: str) -> None:
        with self._database.transaction():
            self._database.execute(
                "INSERT INTO grants VALUES (?, ?, ?, ?, ?)",
                *(held.id, held.task, held.project, held.model_dump_json(), held.automation),
            )
            self._audit.record(
                AuditEntry(at=held.created, task=held.task or "", action="grant", by=by, summary=str(held.grant))
            )

    def remove(self, grant: str, by: str, at: datetime | None) -> None:
        with self._database.transaction():
            held = self.get(grant)
            self._database.execute("DELETE FROM grants WHERE id = ?", grant)
            self._audit.record(AuditEntry(at=at, task=held.task or "", action="revoke", by=by, summary=str(held.grant)))

    def project(self, event: e.Event) -> None:
        match event:
            case e.GrantAdded():
                self.add(HeldGrant(id=event.id, grant=event.grant, task=event.task, created=event.at), event.by)
            case e.GrantRevoked():
                self.remove(event.id, event.by, event.at)

    def forget(self, task: str) -> None:
        self._database.execute("DELETE FROM grants WHERE task = ?", task)

    def _where(self, condition: str, *values: str) -> list[HeldGrant]:
        rows = self._database.rows(f"SELECT body FROM grants WHERE {condition} ORDER BY rowid DESC", *values)
        return [HeldGrant.model_validate_json(body) for (body,) in rows]
