"""The browser's own cookies and site data, which tasks and processes share. The user's browser is never touched."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from deskhand.settings.whole_files import write_whole

if TYPE_CHECKING:
    from playwright.async_api import StorageState


class Profile:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "profile.json"

    def load(self) -> "StorageState":
        try:
            state: StorageState = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            return {"cookies": [], "origins": []}
        return state

    def sites(self) -> list[str]:
        return sorted({cookie["domain"].lstrip(".") for cookie in self.load()["cookies"]})

    def merge(self, before: "StorageState", after: "StorageState") -> None:
        """Takes only what changed between the two, so that one tab never undoes what another did."""
        if before == after:
            return
        with self._locked():
            saved = self.load()
            gone = [cookie for cookie in before["cookies"] if cookie not in after["cookies"]]
            new = [cookie for cookie in after["cookies"] if cookie not in before["cookies"]]
            cookies = {(c["domain"], c["path"], c["name"]): c for c in [*saved["cookies"], *new] if c not in gone}
            changed = [origin for origin in after["origins"] if origin not in before["origins"]]
            origins = {origin["origin"]: origin for origin in [*saved["origins"], *changed]}
            merged = {"cookies": [*cookies.values()], "origins": [*origins.values()]}
            write_whole(self._file, json.dumps(merged).encode())

    def clear(self) -> None:
        with self._locked():
            self._file.unlink(missing_ok=True)

    def _locked(self) -> FileLock:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._file.with_suffix(".lock"))
