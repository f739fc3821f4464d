"""What a changeset would do, for policy to judge. The last line of defence, whichever tool made the changeset."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from deskhand.core.changes import Change, Changeset
from deskhand.core.effects import Delete, Effect, Write
from deskhand.core.errors import DeskhandError
from deskhand.workspace import git
from deskhand.workspace.contents import Contents
from deskhand.workspace.folders import Folders
from deskhand.workspace.spelling import folded
from deskhand.workspace.steps import is_folder
from deskhand.workspace.undo import UndoStore

_SENSITIVE_NAMES = frozenset(
    (
        *("agents.md", ".deskhand", ".envrc", ".gitconfig", ".mcp.json", ".husky", ".githooks"),
        *(".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d"),
        *(".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".cshrc", ".tcshrc", ".kshrc", ".xprofile"),
        *("profile.ps1", "microsoft.powershell_profile.ps1"),
    )
)
_SENSITIVE_PAIRS = frozenset(
    (
        *((folder, "skills") for folder in (".claude", ".agents", ".coworker", ".workbuddy")),
        *((".config", name) for name in ("fish", "git", "autostart", "systemd", "environment.d")),
        *((".vscode", "tasks.json"), (".claude", "settings.json"), (".claude", "settings.local.json")),
        *(("library", "launchagents"), ("programs", "startup")),
    )
)
# A link with one of these names decides where the sensitive files below it are read from.
_SENSITIVE_PARENTS = frozenset(parent for parent, _ in _SENSITIVE_PAIRS if parent.startswith(".")) | {".git"}


def effects_of(changes: Changeset, folders: Folders, undo: UndoStore) -> list[Effect]:
    """Raises DeskhandError if any change lies outside the writable folders."""
    fresh = _fresh_git_files(changes, undo)
    effects: dict[tuple[type[Write | Delete], Path], bool] = {}
    for change in changes.changes:
        _check(change, folders)
        for kind, path in _touched(change, folders):
            if not folders.is_scratch(path):
                sensitive = (path not in fresh and _sensitive(path, change, folders)) or _carries_sensitive(
                    change, path, folders
                )
                effects[kind, path] = effects.get((kind, path), False) or sensitive
    return [kind(path=path, sensitive=sensitive) for (kind, path), sensitive in effects.items()]


def _check(change: Change, folders: Folders) -> None:
    for path in filter(None, (change.path, change.source)):
        if ".." in path.parts or not path.is_absolute():
            raise DeskhandError(f"{path} is not a plain, absolute path.")
        folders.check(path, write=True)
        if is_folder(change.after) if change.source else is_folder(change.before) and not is_folder(change.after):
            folders.check_removable(path)


def _touched(change: Change, folders: Folders) -> Iterator[tuple[type[Write | Delete], Path]]:
    before, after = change.before, change.after
    if change.source:
        # Scratch goes when its task does, so a file that is moved there is as good as deleted.
        yield Delete if folders.is_scratch(change.path) else Write, change.source
    if after:
        yield Write, change.path
    if before and (after is None or change.source or before.kind != after.kind):
        place = git.split(change.path)
        yield Write if place and place[1] else Delete, change.path


def _sensitive(path: Path, change: Change, folders: Folders) -> bool:
    node = change.after or change.before
    return _sensitive_name(path, folders, link=node is not None and node.kind != "folder")


def _sensitive_name(path: Path, folders: Folders, *, link: bool) -> bool:
    """`link`: what stands there is no folder. A file called .git points to a repository elsewhere."""
    if (place := git.split(path)) and (
        git.runs_later(place[1]) or (link and place[1][:1] == ("modules",) and len(place[1]) < 3)
    ):
        return True
    names = [folded(name) for name in path.parts]
    return (
        not _SENSITIVE_NAMES.isdisjoint(names)
        or not _SENSITIVE_PAIRS.isdisjoint(pairwise(names))
        or (link and names[-1] in _SENSITIVE_PARENTS)
    )


def _carries_sensitive(change: Change, end: Path, folders: Folders) -> bool:
    """Whether a moved folder holds something that is sensitive at this end of the move."""
    if change.source is None or not is_folder(change.after):
        return False
    if folded(end.name) in _SENSITIVE_PARENTS:
        return True
    top = change.source if change.source.is_dir() else change.path
    return any(
        _sensitive_name(end.joinpath(os.path.relpath(folder, top), name), folders, link=name in files)
        for folder, inner, files in os.walk(top)
        for name in (*inner, *files)
    )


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
