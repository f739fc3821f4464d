"""Name the version of a file, so that a tool can tell whether the model has seen what it would overwrite."""

from collections.abc import Mapping
from pathlib import Path

from deskhand.core.changes import Changeset, Node
from deskhand.core.results import Seen
from deskhand.workspace.nodes import digest_of, is_placeholder, node_at

_HASHED_BYTES = 32 << 20


def version_of(path: Path) -> str | None:
    """None if no file is there. Only a change of content makes a new version, except in a very large file."""
    node = node_at(path)
    if node is None or node.kind != "file":
        return None
    return _by_time(node) if node.size > _HASHED_BYTES or is_placeholder(path) else digest_of(path)


def seen_after(changes: Changeset | None, seen: Mapping[Path, str], *, written: bool = True) -> tuple[Seen, ...]:
    """What the model knows once the changes are applied: the files it knew, in their new places, and those it wrote.

    Unless `written`, it did not supply whole files: a changed file then counts only if it knew the old version.
    """
    known = dict(seen)
    for change in changes.changes if changes else ():
        source, before, after = change.source, change.before, change.after
        if source and after:
            moved = [path for path in known if path.is_relative_to(source)] if after.kind == "folder" else [source]
            known |= {change.path / path.relative_to(source): known.pop(path) for path in moved if path in known}
        elif after and after.kind == "file" and (written or not before or known.get(change.path) == _version(before)):
            known[change.path] = _version(after)
    return tuple(Seen(path=path, version=version) for path, version in known.items() if seen.get(path) != version)


def _version(node: Node) -> str:
    return node.digest if node.digest and node.size <= _HASHED_BYTES else _by_time(node)


def _by_time(node: Node) -> str:
    return f"{node.size}@{node.mtime_ns}"
