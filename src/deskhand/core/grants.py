"""A remembered "yes". Each kind covers one kind of effect, and none covers a deletion."""

import re
import shlex
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field

from deskhand.core.values import AbsolutePath, Text, Value

if TYPE_CHECKING:  # An effect can carry the grants that it would make.
    from deskhand.core.effects import Effect

# Refused even inside quotes: asking once too often is cheaper than agreeing with every shell on what is quoted.
_SHELL_SYNTAX = re.compile(r"[;&|<>(){}$`\\\x00-\x08\x0a-\x1f]")


class FolderGrant(Value):
    kind: Literal["folder"] = "folder"
    folder: AbsolutePath

    def covers(self, tool: str, effect: "Effect") -> bool:
        return effect.kind == "write" and not effect.personal and effect.path.is_relative_to(self.folder)

    def __str__(self) -> str:
        return f"create, change and move files in {self.folder}"


class ToolGrant(Value):
    kind: Literal["tool"] = "tool"
    tool: str

    def covers(self, tool: str, effect: "Effect") -> bool:
        return effect.kind == "write" and tool == self.tool

    def __str__(self) -> str:
        return f"create, change and move files with {self.tool}"


class CommandGrant(Value):
    kind: Literal["command"] = "command"
    command: Text
    network: bool
    exports: Text = ""

    def covers(self, tool: str, effect: "Effect") -> bool:
        return (
            effect.kind == "run"
            and (effect.command, effect.exports) == (self.command, self.exports)
            and (self.network or not effect.network)
        )

    def __str__(self) -> str:
        return f"run exactly `{self.command}`" + (" with the network" if self.network else "")


class PrefixGrant(Value):
    kind: Literal["prefix"] = "prefix"
    prefix: Text

    def covers(self, tool: str, effect: "Effect") -> bool:
        if effect.kind != "run" or effect.exports:
            return False
        wanted = _plain_words(self.prefix)
        return bool(wanted) and _plain_words(effect.command)[: len(wanted)] == wanted

    def __str__(self) -> str:
        return f"run commands that begin with `{self.prefix}`"


class HostGrant(Value):
    kind: Literal["host"] = "host"
    host: str

    def covers(self, tool: str, effect: "Effect") -> bool:
        return effect.kind == "fetch" and host_of(effect.url) == self.host.lower()

    def __str__(self) -> str:
        return f"fetch any address at {self.host}"


class DestinationGrant(Value):
    kind: Literal["destination"] = "destination"
    tool: str
    destination: Text
    revision: str = ""

    def covers(self, tool: str, effect: "Effect") -> bool:
        granted = (self.tool, self.destination, self.revision)
        return effect.kind == "send" and (tool, effect.destination, effect.revision) == granted

    def __str__(self) -> str:
        return f"use {self.tool} on {self.destination}"


Grant = Annotated[
    FolderGrant | ToolGrant | CommandGrant | PrefixGrant | HostGrant | DestinationGrant, Field(discriminator="kind")
]


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _plain_words(line: str) -> list[str]:
    """The words of one simple command; none if the line chains, pipes, redirects or substitutes."""
    if _SHELL_SYNTAX.search(line):
        return []
    try:
        return shlex.split(line)
    except ValueError:
        return []
