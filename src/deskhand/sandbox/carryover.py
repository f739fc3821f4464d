"""The directory and variables that one command leaves for the next. They never widen what it may reach."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from deskhand.core.results import ShellState

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SHELLS_OWN = {"_", "PWD", "OLDPWD", "SHLVL", "SHELLOPTS", "BASHOPTS", "PSMODULEPATH", "PSEXECUTIONPOLICYPREFERENCE"}
_MOST_CHARACTERS = 32_000


def left_behind(report: bytes, environment: Mapping[str, str], started: ShellState) -> tuple[ShellState, list[str]]:
    """The state in a shell's report, and what the model should know about it."""
    if not report.endswith(b"\0"):
        return started, []
    directory, *pairs = os.fsdecode(report[:-1]).split("\0")
    fold = str.upper if os.name == "nt" else str
    now = {fold(name): value for name, _, value in (pair.partition("=") for pair in pairs)}
    exports = {
        name: now.get(name)
        for name in sorted({*now, *environment})
        if now.get(name) != environment.get(name) and _NAME.fullmatch(name) and name.upper() not in _SHELLS_OWN
    }
    if sum(len(name) + len(value or "") for name, value in exports.items()) > _MOST_CHARACTERS:
        note = f"Exported variables do not carry over beyond {_MOST_CHARACTERS:,} characters. Use a file in $SCRATCH."
        return ShellState(directory=Path(directory), exports=started.exports), [note]
    return ShellState(directory=Path(directory), exports=exports), []


def spell_exports(state: ShellState) -> str:
    return " ".join(
        f"-u {name}" if value is None else f"{name}={shlex.quote(value)}" for name, value in state.exports.items()
    )
