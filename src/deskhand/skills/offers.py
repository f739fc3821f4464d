"""Finds what a source has to offer, and copies each thing aside. The preview describes the copy, so it is exact."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Text, Value
from deskhand.skills.entry import Entry, Kind, LeftOut, Origin
from deskhand.skills.expert import read_expert
from deskhand.skills.plugin import Plugin, PluginServer, is_plugin, read_plugin
from deskhand.skills.skill import files_in, is_litter, main_file, read_skill

MAX_FILES = 2_000
MAX_BYTES = 100 * 2**20
_FOLDERS_SEARCHED = 20_000
READERS: dict[Kind, Callable[[Path, Origin], Entry]] = {
    "skill": read_skill,
    "persona": read_expert,
    "plugin": read_plugin,
}


class OfferedFile(Value):
    path: Text
    size: int


class OfferedItem(Value):
    id: str
    """`KIND:NAME`."""
    kind: Kind
    name: str
    description: Text
    files: tuple[OfferedFile, ...]
    servers: tuple[PluginServer, ...]
    """Programs that a plugin would have this computer run, or services that it would connect to."""
    replaces: bool
    """Something of that name is installed, or built in."""


class Offer(Value):
    id: str
    items: tuple[OfferedItem, ...]
    problems: tuple[LeftOut, ...]


def candidates(root: Path, hint: Kind | None) -> Iterator[tuple[Kind, Path]]:
    """A plugin needs no manifest if the user says that the folder is one."""
    if root.is_file():
        yield "persona", root
        return
    for parent, folders, files in islice(os.walk(root), _FOLDERS_SEARCHED):
        folder = Path(parent)
        folders[:] = sorted(name for name in folders if not is_litter(name) and name not in ("node_modules", ".venv"))
        if main_file(folder).is_file():
            yield "skill", folder
        elif (is_plugin(folder) or hint == "plugin") and _is_whole_plugin(folder):
            yield "plugin", folder
        else:
            if folder.name == "personas" or (hint == "persona" and folder == root):
                names = (name for name in sorted(files) if name.endswith(".md") and not is_litter(name))
                yield from (("persona", folder / name) for name in names if name.lower() != "readme.md")
            continue
        folders.clear()


def copy_aside(path: Path, copy: Path) -> None:
    """A link becomes the file that it leads to, which must lie inside."""
    if path.is_file():
        pairs, within = [(path, copy)], path.parent.resolve()
    else:
        pairs = [(file, copy / file.relative_to(path)) for file in islice(files_in(path), MAX_FILES + 1)]
        within = path.resolve()
    for file, _ in pairs:
        if not (file.is_file() and file.resolve().is_relative_to(within)):
            raise DeskhandError(f"{file.name} is not a file, or is a link that leads outside. Put a real file there.")
    if len(pairs) > MAX_FILES or sum(file.stat().st_size for file, _ in pairs) > MAX_BYTES:
        raise DeskhandError(f"It holds over {MAX_FILES:,} files or {MAX_BYTES >> 20} MB. Leave out what is not needed.")
    for file, target in pairs:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
        target.chmod(0o755 if file.stat().st_mode & stat.S_IXUSR else 0o644)


def item_of(kind: Kind, entry: Entry, copy: Path, *, replaces: bool) -> OfferedItem:
    base, files = (copy.parent, [copy]) if copy.is_file() else (copy, list(files_in(copy)))
    return OfferedItem(
        id=f"{kind}:{entry.name}",
        kind=kind,
        name=entry.name,
        description=entry.description,
        files=tuple(OfferedFile(path=file.relative_to(base).as_posix(), size=file.stat().st_size) for file in files),
        servers=entry.servers if isinstance(entry, Plugin) else (),
        replaces=replaces,
    )


def _is_whole_plugin(folder: Path) -> bool:
    """And not a catalogue of them, or a folder that merely has a file of the same name as a manifest."""
    parts = any((folder / name).exists() for name in ("skills", "personas", "mcp.json"))
    return parts and (is_plugin(folder) or not (folder / "plugins").is_dir())
