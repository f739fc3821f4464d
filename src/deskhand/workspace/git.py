"""What has to be known of git's own files to keep a repository sound, and its card short."""

import re
import struct
from pathlib import Path

from deskhand.workspace.spelling import folded

_FRESH_CONFIG_LINE = re.compile(
    r"\s*(\[(core|extensions|user)\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks"
    r"|precomposeunicode|objectformat|refstorage|name|email) *= *[^\\\[\]]*)?\s*",
    re.IGNORECASE,
)
_INDEX_ENTRY = struct.Struct(">24x4s12x20sH")  # Times and inode, mode, owner and size, object, flags.


def split(path: Path) -> tuple[Path, tuple[str, ...]] | None:
    """The `.git` that `path` is or lies in, and the names below it in lower case."""
    if ".git" not in str(path).lower():
        return None
    names = [folded(name) for name in path.parts]
    if ".git" not in names:
        return None
    end = names.index(".git") + 1
    return Path(*path.parts[:end]), tuple(names[end:])


def is_object(inside: tuple[str, ...]) -> bool:
    return inside[:1] == ("objects",) or (inside[:1] == ("modules",) and "objects" in inside)


def is_index(path: Path) -> bool:
    return path.parts[-2:] == (".git", "index")


def is_housekeeping(inside: tuple[str, ...]) -> bool:
    """Whether git itself might remove this. It never removes what makes the folder a repository."""
    return inside not in ((), ("head",), ("objects",), ("refs",))


def runs_later(inside: tuple[str, ...]) -> bool:
    """Hooks, and the files from which git learns what to run or where its real folder is."""
    if not inside or inside[0] in ("objects", "refs", "logs"):
        return False
    if "hooks" in inside:
        return not inside[-1].endswith(".sample")
    return inside[-1] in ("config", "config.worktree", "commondir", "attributes", "git-rebase-todo")


def is_fresh_config(data: bytes) -> bool:
    """Whether it holds no more than `git init` writes, and a name and email."""
    return all(map(_FRESH_CONFIG_LINE.fullmatch, data.decode(errors="replace").splitlines()))


def same_staging(one: bytes, other: bytes) -> bool:
    """Whether two indexes differ only in the file times that `git status` refreshes."""
    staged = _staged(one)
    return staged is not None and staged == _staged(other)


def _staged(index: bytes) -> list[tuple[bytes, bytes, int, bytes]] | None:
    if index[:8] != b"DIRC\0\0\0\2":  # Other versions are rare, and are compared byte for byte.
        return None
    entries, offset = [], 12
    try:
        for _ in range(int.from_bytes(index[8:12])):
            mode, blob, flags = _INDEX_ENTRY.unpack_from(index, offset)
            end = index.index(b"\0", offset + _INDEX_ENTRY.size)
            entries.append((mode, blob, flags, index[offset + _INDEX_ENTRY.size : end]))
            offset += (end - offset + 8) & ~7
    except (struct.error, ValueError):
        return None
    return entries
