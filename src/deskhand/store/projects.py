"""Folders and instructions that several tasks share."""

from deskhand.core.changes import Folder
from deskhand.core.errors import ConflictError, NotFoundError
from deskhand.core.values import Text, Value
from deskhand.store.database import Database


class Project(Value):
    id: str
    name: Text
    folders: tuple[Folder, ...]
    """The first is the workspace of its tasks."""
    instructions: Text = ""
    local_only: bool = False
    """Its tasks refuse any model that is not on this machine."""


class Projects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Project]:
        return [
            Project.model_validate_json(body)
            for (body,) in self._database.rows("SELECT body FROM projects ORDER BY name")
        ]

    def find(self, id_or_name: str) -> Project | None:
        body = self._database.value("SELECT body FROM projects WHERE id = ?1 OR name = ?1", id_or_name)
        return Project.model_validate_json(body) if body else None

    def get(self, id_or_name: str) -> Project:
        if project := self.find(id_or_name):
            return project
        raise NotFoundError(f"There is no project {id_or_name}. `deskhand projects` lists them.")

    def put(self, project: Project) -> None:
        with self._database.transaction():
            if (namesake := self.find(project.name)) and namesake.id != project.id:
                raise ConflictError(f"There is already a project named {project.name}. Choose another name.")
            self._database.execute(
                "REPLACE INTO projects VALUES (?, ?, ?)", project.id, project.name, project.model_dump_json()
            )

    def delete(self, project: str) -> None:
        """Its tasks stay, with the folders and instructions that they were given."""
        with self._database.transaction():
            self._database.execute("UPDATE tasks SET project = NULL WHERE project = ?", project)
            self._database.execute("DELETE FROM projects WHERE id = ?", project)
