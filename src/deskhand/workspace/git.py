"""What has to be known of git's own files to keep a repository sound, and its card short."""

import re
from contextlib import suppress
from pathlib import Path

from deskhand.workspace.spelling import folded

_FRESH_CONFIG_LINE = re.compile(
    r"\s*(\[(core|extensions|user)\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks"
    r"|precomposeunicode|objectformat|refstorage|name|email) *= *[^\\\[\]]*)?\s*",
    re.IGNORECASE,
)
_HASH_SIZES = (20, 32)
_STAT_BYTES = 40
_EXTENDED = 0x40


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
    for hash_size in _HASH_SIZES:  # An index does not say which it uses, but only the right one reads it to its end.
        with suppress(ValueError, IndexError):
            return _staged(one, hash_size) == _staged(other, hash_size)
    return False


def _staged(index: bytes, hash_size: int) -> list[bytes]:
    """Each entry less its times, and the extensions that are more than a cache. See gitformat-index(5)."""
    version = int.from_bytes(index[4:8])
    if index[:4] != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("not an index")
    staged, at = [], 12
    for _ in range(int.from_bytes(index[8:12])):
        name = at + _STAT_BYTES + hash_size + 2
        name += 2 if index[name - 2] & _EXTENDED else 0
        if version == 4:  # How much of the name before it to drop, as a number of varying length. No padding.
            while index[name] & 0x80:
                name += 1
            name += 1
        end = index.index(b"\0", name)
        staged.append(index[at + 24 : at + 28] + index[at + _STAT_BYTES : end])  # The mode; the object, flags and name.
        at = end + 1 if version == 4 else at + ((end - at + 8) & ~7)
    while at < len(index) - hash_size:
        start, at = at, at + 8 + int.from_bytes(index[at + 4 : at + 8])
        if not index[start : start + 1].isupper():  # Such as a split index's link to the rest of its entries.
            staged.append(index[start:at])
    if at != len(index) - hash_size:
        raise ValueError("not an index with hashes of this size")
    return staged
