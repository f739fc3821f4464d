"""Where memory is kept. Later tasks are told what these files say, so policy has to know a change to one."""

import os
from pathlib import Path

from deskhand.core.changes import Change
from deskhand.workspace.spelling import folded

PROFILE = "PROFILE.md"
MEMORY = "MEMORY.md"
MEMORY_FOLDER = Path(".deskhand", "memory")


def personal_file(state: Path, name: str) -> Path:
    """One of the user's own, which may be a link to a synced folder."""
    return Path(os.path.realpath(state / name))


def is_memory_file(path: Path) -> bool:
    return _ends_with(path.parent, MEMORY_FOLDER) and path.suffix.lower() == ".md"


def only_keeps_memory(change: Change) -> bool:
    """It writes a plain memory file, or makes an empty folder for one: nothing that could hold settings or skills."""
    if change.after is None or change.source or (change.before and change.before.kind != "file"):
        return False
    if change.after.kind == "folder":
        return _ends_with(change.path, MEMORY_FOLDER) or _ends_with(change.path, MEMORY_FOLDER.parent)
    return change.after.kind == "file" and is_memory_file(change.path)


def _ends_with(path: Path, end: Path) -> bool:
    return tuple(map(folded, path.parts[-len(end.parts) :])) == end.parts
