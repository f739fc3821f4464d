"""The programs in a workspace that its servers start. A task can edit them, and they run outside the sandbox."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from deskhand.mcp.definitions import Definition

_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".rb", ".pl", ".php", ".jar", ".ps1", ".bat", ".cmd")


def scripts_of(definition: Definition, workspace: Path) -> Iterator[Path]:
    """They need not exist. Other arguments may be the server's data, which changes as it works."""
    if definition.url or definition.sandbox is not None:
        return
    words = [definition.command, *(word for word in definition.args if word.lower().endswith(_SUFFIXES))]
    for word in words:
        parts = (part.replace("${workspaceFolder}", str(workspace)) for part in (definition.cwd, word))
        with suppress(ValueError):
            if (path := Path(os.path.abspath(workspace.joinpath(*parts)))).is_relative_to(workspace):  # noqa: PTH100
                yield path


def fingerprint(script: Path) -> str:
    try:
        with script.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
