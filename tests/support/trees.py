"""Make folders of files, and compare them."""

import os
import stat
from pathlib import Path


def plant(root, files):
    """A name that ends in a slash is a folder. Times are old and distinct, so that a lost one shows."""
    for number, (name, content) in enumerate(files.items()):
        path = root / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, ns=(10**18, 10**18 + number * 1_234_567_891 + 1))
    return root


def texts(root):
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*") if path.is_file()}


def snapshot(root):
    """All that an undo has to restore. A folder's time is left out, since a change within it sets that."""
    found = {}
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, name) for name in folders + files):
            status, name = path.lstat(), path.relative_to(root).as_posix()
            if path.is_symlink():
                found[name] = ("link", os.readlink(path), status.st_mtime_ns)  # noqa: PTH115
            elif path.is_dir():
                found[name] = ("folder", stat.S_IMODE(status.st_mode))
            else:
                found[name] = (path.read_bytes(), stat.S_IMODE(status.st_mode), status.st_mtime_ns)
    return found
