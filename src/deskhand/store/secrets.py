"""The secrets that the user saved. They are read through the vault."""

from deskhand.store.database import Database


class Secrets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, str]:
        return dict(map(tuple, self._database.rows("SELECT name, value FROM secrets")))

    def put(self, name: str, value: str | None) -> None:
        with self._database.transaction(sync=True):
            if value is None:
                self._database.execute("DELETE FROM secrets WHERE name = ?", name)
            else:
                self._database.execute("REPLACE INTO secrets VALUES (?, ?)", name, value)
