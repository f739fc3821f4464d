"""Hand deleted files that the undo store cannot hold to the system's trash."""

import os
import time
from itertools import takewhile
from pathlib import Path

from deskhand.core.changes import Change
from deskhand.core.errors import DeskhandError, explain
from deskhand.workspace.shelf import Shelf


def send_to_trash(path: Path) -> None:
    from send2trash import send2trash

    try:
        send2trash(path)
    except OSError as error:
        raise DeskhandError(f"The system's trash did not take {path}. {explain(error)}") from error


def trash_deleted(shelf: Shelf) -> None:
    """Send what a changeset deleted, under its own names, as one dated folder. Can be repeated after a crash."""
    deleted = {index: change.path for index, change in enumerate(shelf.changeset().changes) if _deletes_file(change)}
    if not deleted:
        return
    parcel = next(shelf.folder.glob("Deleted *"), None) or shelf.folder / time.strftime(
        "Deleted by Deskhand, trashed %Y-%m-%d"
    )
    levels = zip(*(path.parent.parts for path in deleted.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    for index, path in deleted.items():
        if os.path.lexists(slot := shelf.slot(index, "before")):
            slot.rename(_free_place(parcel, path.parts[max(shared - 1, 1) :], index))
    if parcel.exists():
        send_to_trash(parcel)


def _deletes_file(change: Change) -> bool:
    before, after = change.before, change.after
    return (
        before is not None and before.kind == "file" and (change.kind != "modify" or not after or after.kind != "file")
    )


def _free_place(parcel: Path, names: tuple[str, ...], index: int) -> Path:
    """One changeset can lose several files at one path, or a file where it also lost a folder."""
    place = parcel.joinpath(*names)
    if os.path.lexists(place) or any(parcel.joinpath(*names[:end]).is_file() for end in range(len(names))):
        place = parcel / f"{index} (same name)" / names[-1]
    place.parent.mkdir(parents=True, exist_ok=True)
    return place
