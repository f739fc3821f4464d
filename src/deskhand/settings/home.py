"""Where everything lies in the state folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from deskhand.core.errors import DeskhandError


@dataclass(frozen=True)
class Home:
    root: Path
    portable: bool = True
    """The key lives in the folder, and the system keychain is left alone."""

    @classmethod
    def locate(cls) -> "Home":
        if chosen := os.environ.get("DESKHAND_HOME"):
            return cls(Path(chosen).expanduser().resolve())
        return cls(user_data_path("deskhand", appauthor=False).resolve(), portable=False)

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise DeskhandError(
                f"Cannot keep state in {self.root}: {error.strerror}. Set DESKHAND_HOME to a folder of yours."
            ) from error

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def database(self) -> Path:
        return self.root / "deskhand.db"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    @property
    def undo(self) -> Path:
        return self.root / "undo"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def models(self) -> Path:
        return self.root / "models"

    def task(self, task: str) -> Path:
        """Holds the task's scratch files, attachments and long outputs."""
        return self.root / "tasks" / task
