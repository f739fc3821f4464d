"""How the folders differ after a command, and what of that is only noise."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from deskhand.core.changes import Node
from deskhand.workspace.git import same_staging
from deskhand.workspace.nodes import digest_of

_CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"})


@dataclass(frozen=True)
class Entry:
    node: Node
    content: Path | None = None
    """Where the file or link can be read."""
    token: str | None = None
    """Tells a file that is not to be read from others."""

    @cached_property
    def identity(self) -> str | None:
        """Equal for files, and for links, that hold the same. It may take reading the file, so compare sizes first."""
        if self.node.target:
            return f"link to {self.node.target}"
        try:
            return digest_of(self.content) if self.content and self.node.kind == "file" else self.token
        except PermissionError:
            return None

    def holds_the_same(self, other: "Entry") -> bool:
        return self.node.size == other.node.size and self.identity is not None and self.identity == other.identity


@dataclass
class Differences:
    """Only the paths that were touched. One that is missing on a side did not exist then."""

    before: dict[Path, Entry] = field(default_factory=dict)
    after: dict[Path, Entry] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def drop_noise(self) -> None:
        for path in self.before.keys() & self.after.keys():
            if _is_unaltered(path, self.before[path], self.after[path]):
                self._drop(path)
        # Caches that go are being cleared or moved on purpose, and those in a new folder must leave with it on undo.
        if not any(_cache_around(path) for path in self.before.keys() - self.after.keys()):
            new = self.after.keys() - self.before.keys()
            for path in list(self.after):
                if (cache := _cache_around(path)) and cache.parent not in new:
                    self._drop(path)

    def _drop(self, path: Path) -> None:
        self.before.pop(path, None)
        del self.after[path]


def _is_unaltered(path: Path, before: Entry, after: Entry) -> bool:
    if (before.node.kind, before.node.mode) != (after.node.kind, after.node.mode):
        return False
    if before.node.kind != "file":
        return before.node.target == after.node.target
    if ".git" not in path.parts:
        return before.node.mtime_ns == after.node.mtime_ns and before.holds_the_same(after)
    if path.name == "index" and before.content and after.content:
        return before.holds_the_same(after) or same_staging(before.content.read_bytes(), after.content.read_bytes())
    # Git touches the objects that it would have written.
    return before.holds_the_same(after)


def _cache_around(path: Path) -> Path | None:
    if _CACHES.isdisjoint(path.parts):
        return None
    return next(folder for folder in (*reversed(path.parents), path) if folder.name in _CACHES)
