"""Careful copying: a copy is compared with its source, and is on the disk, before anything relies on it."""

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Collection
from pathlib import Path

from deskhand.core.changes import Node
from deskhand.core.errors import ConflictError, DeskhandError
from deskhand.workspace.nodes import digest_of, node_at, refuse_placeholder

_SYNC_ALL_ABOVE = 200  # From about here one flush of everything is quicker than one for each file.


def copy(source: Path, target: Path) -> str | None:
    """Copy a file's bytes, or a link as it is written. Returns the file's digest."""
    if source.is_symlink():
        target.symlink_to(os.readlink(source))  # noqa: PTH115 - a Path would tidy the text.
        return None
    digest = digest_of(source)
    shutil.copyfile(source, target)
    if digest_of(target) != digest:
        raise DeskhandError(
            f"A copy of {source} came out different. If it is in the cloud, download it; if it is in use, close it."
        )
    return digest


def duplicate(source: Path, target: Path) -> None:
    """Give a file a second name, which takes no room and keeps all that it has; or else copy it whole."""
    if not source.is_symlink():
        refuse_placeholder(source)
        with contextlib.suppress(OSError):
            return os.link(source, target)
    return clone(source, target)


def clone(source: Path, target: Path) -> None:
    copy(source, target)
    inherit(source, target)
    if node := node_at(source):
        stamp(target, node)


def inherit(source: Path, target: Path) -> None:
    """Pass on the owner and extended attributes, as far as the user's rights and the file system allow."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            status = source.lstat()
            os.lchown(target, -1, status.st_gid)
            os.lchown(target, status.st_uid, -1)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            for name in os.listxattr(source, follow_symlinks=False):
                with contextlib.suppress(OSError):
                    os.setxattr(target, name, os.getxattr(source, name, follow_symlinks=False), follow_symlinks=False)


def stamp(path: Path, node: Node) -> None:
    """Set the mode and the modification time. Memory sticks and network shares may have no use for them."""
    with contextlib.suppress(PermissionError, NotImplementedError):
        if node.kind == "link":
            os.utime(path, ns=(node.mtime_ns, node.mtime_ns), follow_symlinks=False)
        else:
            os.utime(path, ns=(node.mtime_ns, node.mtime_ns))
            path.chmod(node.mode)


def remove(path: Path) -> None:
    """Unlink a file or a link, if it is there."""
    if sys.platform == "win32" and path.is_file() and not path.is_symlink():
        path.chmod(stat.S_IWRITE)  # Windows will not unlink a read-only file.
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        path.unlink()


def replace(source: Path, target: Path) -> None:
    source.replace(target)
    remove(source)  # Renaming one name of a file onto another leaves both.


def sync(paths: Collection[Path]) -> None:
    """Flush files and folders to the disk."""
    if sys.platform == "linux" and len(paths) > _SYNC_ALL_ABOVE:
        os.sync()
        return
    for path in paths:
        try:
            handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY | os.O_NOFOLLOW)
        except OSError:  # A link, a folder on Windows, or a file that its own mode keeps shut.
            continue
        try:
            os.fsync(handle)
        except OSError:
            if not path.is_dir():  # Some network file systems cannot flush a folder.
                raise
        finally:
            os.close(handle)


def carry(source: Path, destination: Path, temporary: str) -> None:
    """Move across devices: file by file, copy, verify, then remove.

    Wherever it is interrupted, each file is whole on one side or on both, and a call in either direction finishes.
    """
    for side in (source, destination):
        remove(side.with_name(temporary))
    node, there = node_at(source), node_at(destination)
    if node is None:
        return
    if there and (there.kind, there.target) != (node.kind, node.target):
        raise ConflictError(f"{destination} is in the way.")
    if node.kind == "folder":
        destination.mkdir(exist_ok=True)
        for child in sorted(source.iterdir()):
            carry(child, destination / child.name, temporary)
        inherit(source, destination)
        stamp(destination, node)
        source.rmdir()
        return
    if there is None:
        _copy_into_place(source, destination, destination.with_name(temporary))
    if node.kind == "file" and digest_of(source) != digest_of(destination):
        raise ConflictError(f"{source} and {destination} differ, so both were kept.")
    remove(source)


def _copy_into_place(source: Path, destination: Path, temporary: Path) -> None:
    try:
        clone(source, temporary)
        sync([temporary])
        temporary.rename(destination)
        sync([destination.parent])
    finally:
        remove(temporary)
