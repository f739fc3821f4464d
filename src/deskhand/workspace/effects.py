"""What a changeset would do, for policy to judge. The last line of defence, whichever tool made the changeset."""

from collections.abc import Iterator
from pathlib import Path

from deskhand.core.changes import Change, Changeset
from deskhand.core.effects import Delete, Effect, Write
from deskhand.core.errors import DeskhandError
from deskhand.workspace import git
from deskhand.workspace.contents import Contents
from deskhand.workspace.folders import Folders
from deskhand.workspace.memory_files import MEMORY, PROFILE, is_memory_file, only_keeps_memory, personal_file
from deskhand.workspace.sensitive import Sensitive
from deskhand.workspace.steps import is_folder
from deskhand.workspace.undo import UndoStore
from deskhand.workspace.view import View

_Kind = type[Write] | type[Delete]


def effects_of(changes: Changeset, folders: Folders, undo: UndoStore) -> list[Effect]:
    """Raises DeskhandError if any change lies outside the writable folders."""
    personal = {personal_file(folders.state, name) for name in (PROFILE, MEMORY)}
    for change in changes.changes:
        if not (changes.personal and change.path in personal and change.kind in ("create", "modify")):
            _check(change, folders)
    sensitive, fresh = Sensitive(folders), _fresh_git_files(changes, undo)
    carrying = set(_ends_that_carry_sensitive_files(changes, sensitive))
    effects: dict[tuple[_Kind, Path], bool] = {}
    for change in changes.changes:
        folder, memory = is_folder(change.after or change.before), only_keeps_memory(change)
        for kind, path in _touched(change, folders):
            if not folders.is_scratch(path):
                covered = path not in fresh and sensitive.covers(path, folder=folder, memory=memory)
                effects[kind, path] = covered or path in carrying or effects.get((kind, path), False)
    return [_effect(kind, path, flagged, path in personal) for (kind, path), flagged in effects.items()]


def _effect(kind: _Kind, path: Path, sensitive: bool, personal: bool) -> Effect:
    if kind is Delete:
        return Delete(path=path, sensitive=sensitive)
    return Write(path=path, sensitive=sensitive, memory=personal or is_memory_file(path), personal=personal)


def _check(change: Change, folders: Folders) -> None:
    whole = is_folder(change.after) if change.source else is_folder(change.before) and not is_folder(change.after)
    for path in filter(None, (change.path, change.source)):
        if ".." in path.parts or not path.is_absolute():
            raise DeskhandError(f"{path} is not a plain, absolute path.")
        folders.check(path, write=True)
        if whole or (change.after and change.after.kind == "link"):
            folders.check_removable(path)


def _touched(change: Change, folders: Folders) -> Iterator[tuple[_Kind, Path]]:
    before, after = change.before, change.after
    if change.source:
        # Scratch goes when its task does, so a file that is moved there is as good as deleted.
        yield Delete if folders.is_scratch(change.path) else Write, change.source
    if after:
        yield Write, change.path
    if before and (after is None or change.source or before.kind != after.kind):
        place = git.split(change.path)
        yield Write if place and git.is_housekeeping(place[1]) else Delete, change.path


def _ends_that_carry_sensitive_files(changes: Changeset, sensitive: Sensitive) -> Iterator[Path]:
    """A folder moves in one change, so what it holds at that moment has to be looked up."""
    if not any(change.source and is_folder(change.after) for change in changes.changes):
        return
    view = View()
    for change in changes.changes:
        if change.source is None:
            view.put(change.path, change.after)
            continue
        if view.at(change.source).node:  # Or else a command has moved it already.
            view.move(change.source, change.path)
        if is_folder(change.after):
            inside = [(path.relative_to(change.path), folder) for path, folder in view.walk(change.path)]
            for end in (change.source, change.path):
                if any(sensitive.covers(end / name, folder=folder) for name, folder in inside):
                    yield end


def _fresh_git_files(changes: Changeset, undo: UndoStore) -> set[Path]:
    """What `git init` makes that looks sensitive and is not: the hooks folder itself, and a plain config."""
    made = {change.path for change in changes.changes if change.path.name == ".git" and change.kind == "create"}
    if not made:
        return set()
    contents = Contents(changes, undo.shelf(changes))
    harmless: dict[Path, bool] = {}
    for index, change in enumerate(changes.changes):
        if change.path.parent in made and change.path.name in ("hooks", "config"):
            config = contents.read(index, "after")
            plain = is_folder(change.after) or (config is not None and git.is_fresh_config(config))
            harmless[change.path] = harmless.get(change.path, True) and plain and not change.source
    return {path for path, plain in harmless.items() if plain}
