"""Reads and edits `config.toml`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue, ValidationError

from deskhand.core.errors import DeskhandError
from deskhand.core.modes import Mode
from deskhand.settings.home import Home
from deskhand.settings.schema import Settings

WORKSPACE_FILE = Path(".deskhand", "config.toml")


def load_settings(home: Home) -> Settings:
    return _validate(home.config, _read(home.config))


def narrowed_by_workspace(settings: Settings, workspace: Path) -> tuple[Settings, list[str]]:
    """A folder may come from anyone, so its file can only tighten. Also gives the names of what was ignored."""
    path = workspace / WORKSPACE_FILE
    text = _read(path)
    theirs = _validate(path, text)
    tighter = {
        "mode": list(Mode).index(theirs.mode) <= list(Mode).index(settings.mode) and theirs.mode is not Mode.CUSTOM,
        "max_steps": theirs.max_steps <= settings.max_steps,
        "max_cost": theirs.max_cost is not None and (settings.max_cost is None or theirs.max_cost <= settings.max_cost),
    }
    taken = {name: getattr(theirs, name) for name in theirs.model_fields_set if tighter.get(name)}
    return settings.model_copy(update=taken), sorted(theirs.model_fields_set - taken.keys())


def edit_settings(home: Home, changes: Mapping[tuple[str, ...], JsonValue]) -> Settings:
    """Sets each key, or removes it for None. Comments are kept, and an invalid result is not written."""
    import tomlkit

    _parse(home.config, text := _read(home.config))
    document = tomlkit.parse(text)
    for (*tables, key), value in changes.items():
        table: Any = document
        for name in tables:
            table = table.setdefault(name, tomlkit.table())
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    settings = _validate(home.config, text := tomlkit.dumps(document))
    home.create()
    draft = home.config.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(home.config.resolve())
    return settings


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        raise DeskhandError(f"{path} is not UTF-8. Save it again in that encoding.") from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("end of document", f"line {len(text.splitlines())}")
        raise DeskhandError(f"{path} is not valid TOML: {cause}.") from None


def _validate(path: Path, text: str) -> Settings:
    try:
        return Settings.model_validate(_parse(path, text))
    except ValidationError as error:
        problem = error.errors()[0]
        keys = [key for key in problem["loc"] if isinstance(key, str)]
        cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise DeskhandError(f"{path}, line {_line_of(keys, text)}: {'.'.join(keys)}: {cause}.") from None


def _line_of(keys: Sequence[str], text: str) -> int:
    """Finds each key after the one before it, since TOML parsers keep no positions."""
    position = 0
    for key in keys:
        if found := re.compile(rf"""^[^#\n]*?(?<![\w-])({re.escape(key)})["']?\s*[=.\]]""", re.M).search(
            text, position
        ):
            position = found.start()
    return text.count("\n", 0, position) + 1
