"""Making, changing and deleting projects."""

from collections.abc import Sequence

from deskhand.core.changes import Folder
from deskhand.core.errors import DeskhandError
from deskhand.core.grants import FolderGrant
from deskhand.core.ids import new_id
from deskhand.store.grants import HeldGrant
from deskhand.store.projects import Project
from deskhand.store.store import Store

MAX_INSTRUCTIONS_LENGTH = 20_000


class Projects:
    def __init__(self, store: Store) -> None:
        self._store = store

    def save(
        self,
        name: str,
        folders: Sequence[Folder],
        *,
        instructions: str = "",
        local_only: bool = False,
        project: str | None = None,
    ) -> Project:
        """Makes a project, or replaces the one given."""
        if not name.strip() or not folders:
            raise DeskhandError("A project needs a name and at least one folder.")
        if len(instructions) > MAX_INSTRUCTIONS_LENGTH:
            raise DeskhandError(
                f"Instructions hold at most {MAX_INSTRUCTIONS_LENGTH:,} characters. Put the rest in a file."
            )
        saved = Project(
            id=self._store.projects.get(project).id if project else new_id("p"),
            name=name.strip(),
            folders=tuple(folders),
            instructions=instructions.strip(),
            local_only=local_only,
        )
        self._store.projects.put(saved)
        return saved

    def allow_changes(self, project: str, *, by: str) -> None:
        """Its tasks may create, change and move files in its writable folders without asking."""
        store, found = self._store, self._store.projects.get(project)
        held = [held.grant for held in store.grants.of_project(found.id)]
        for folder in found.folders:
            if folder.writable and (grant := FolderGrant(folder=folder.path)) not in held:
                store.grants.add(HeldGrant(id=new_id("g"), grant=grant, project=found.id, created=store.log.now()), by)

    def delete(self, project: str, *, by: str) -> None:
        store, found = self._store, self._store.projects.get(project)
        with store.database.transaction(sync=True):
            for held in store.grants.of_project(found.id):
                store.grants.remove(held.id, by, store.log.now())
            store.projects.delete(found.id)
