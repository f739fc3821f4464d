"""One plugin: a folder of `skills/`, `personas/` and `mcp.json`, which a `plugin.json` may describe."""

import json
import shlex
from pathlib import Path

from pydantic import BaseModel, Field

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Text, Value
from deskhand.skills.entry import MAX_DESCRIPTION, Entry, Origin
from deskhand.skills.front_matter import Fields, Line, checked_name, read_text, validated
from deskhand.skills.skill import main_file

_MANIFESTS = ("plugin.json", ".claude-plugin/plugin.json")
_SERVERS = "mcp.json"


class _Manifest(BaseModel, defer_build=True):
    name: Line = ""
    description: Line = ""
    version: Line = ""


class _Server(BaseModel, extra="allow", defer_build=True):
    command: str = ""
    args: list[str | int] = []
    url: str = ""


class _Servers(BaseModel, defer_build=True):
    servers: dict[str, _Server] = Field(alias="mcpServers")


class PluginServer(Value):
    name: Text
    runs: Text
    """Its command line, or its address."""
    settings: Text
    """All else that it is given, such as variables and headers, as JSON."""


class Plugin(Entry):
    version: Text
    skills: tuple[Text, ...]
    personas: tuple[Text, ...]
    servers: tuple[PluginServer, ...]


def is_plugin(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (*_MANIFESTS, _SERVERS))


def read_plugin(folder: Path, origin: Origin) -> Plugin:
    described = next((folder / name for name in _MANIFESTS if (folder / name).exists()), None)
    manifest = _read_json(described, folder, _Manifest) if described else _Manifest()
    servers = _read_json(folder / _SERVERS, folder, _Servers).servers if (folder / _SERVERS).exists() else {}
    name = checked_name(manifest.name or folder.name)
    return Plugin(
        name=name,
        title=name,
        description=manifest.description[:MAX_DESCRIPTION],
        origin=origin,
        path=folder,
        version=manifest.version,
        skills=tuple(each.name for each in sorted(folder.glob("skills/*/")) if main_file(each).is_file()),
        personas=tuple(file.stem for file in sorted(folder.glob("personas/*.md"))),
        servers=tuple(_shown(name, server) for name, server in servers.items()),
    )


def _shown(name: str, server: _Server) -> PluginServer:
    command = shlex.join([server.command, *map(str, server.args)]) if server.command else ""
    settings = json.dumps(server.model_extra, ensure_ascii=False) if server.model_extra else ""
    return PluginServer(name=name, runs=" or ".join(filter(None, [command, server.url])), settings=settings)


def _read_json(file: Path, folder: Path, shape: type[Fields]) -> Fields:
    try:
        return validated(json.loads(read_text(file, folder)), shape)
    except (ValueError, RecursionError) as error:
        raise DeskhandError(f"{file.name} is not valid JSON: {error}.") from None
