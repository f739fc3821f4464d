"""One entry of an `mcp.json`, in the spellings that other programs' files use too."""

import json
import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Value
from deskhand.mcp.names import digest
from deskhand.net.routes import is_web_address

_LONGEST_NAME = 100
_SURROGATE = re.compile(r"[\ud800-\udfff]")

Word = Annotated[str, BeforeValidator(lambda value: json.dumps(value) if isinstance(value, int | float) else value)]
"""People write ports and flags without quotes."""
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class _Section(Value):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class Confinement(_Section):
    read: tuple[str, ...] = ()
    write: tuple[str, ...] = ()
    network: bool = False


class OAuth(_Section):
    scopes: tuple[str, ...] | None = None
    issuer: str | None = None
    client_id: str | None = None
    client_secret: str | None = None
    redirect_uri: str | None = None

    @model_validator(mode="after")
    def _has_issuer(self) -> Self:
        if self.client_id and not self.issuer:
            raise ValueError('"clientId" needs "issuer", the service with which the client is registered')
        return self


def _transport(spelled: object) -> object:
    if not isinstance(spelled, str):
        return spelled
    return "http" if spelled.lower().startswith("streamable") else spelled.lower()


class Definition(_Section):
    """As written: a `${NAME}` in it is filled in only when the server starts."""

    model_config = ConfigDict(extra="allow")

    type: Annotated[Literal["stdio", "http", "sse"] | None, BeforeValidator(_transport)] = Field(
        None, validation_alias=AliasChoices("type", "transport", "transportType")
    )
    command: str = ""
    args: tuple[Word, ...] = ()
    env: dict[str, Word] = Field(default_factory=dict)
    cwd: str = ""
    sandbox: Annotated[Confinement | None, BeforeValidator(lambda value: {} if value is True else value)] = None
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl", "baseUrl"))
    headers: dict[str, Word] = Field(default_factory=dict)
    oauth: OAuth = OAuth()
    disabled: bool = False
    start_seconds: Seconds = 30
    call_seconds: Seconds = 60

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            raise ValueError('it must be an object with "command" or "url"')
        if _SURROGATE.search(json.dumps(entry, ensure_ascii=False)):
            raise ValueError("it holds half of a character")
        return {key: value for key, value in entry.items() if value is not None and value is not False}

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.command.strip()) == bool(self.url):
            raise ValueError('it needs either "command" or "url"')
        if self.url and self.sandbox:
            raise ValueError('"sandbox" is only for a server that has a "command"')
        if self.url and "${" not in self.url and not is_web_address(self.url):
            raise ValueError('"url" must be a whole address that begins with https:// or http://')
        return self

    @cached_property
    def revision(self) -> str:
        """Changes with anything that could make this another server."""
        kept = self.model_dump(
            exclude={"disabled", "start_seconds", "call_seconds", *self.ignored}, exclude_defaults=True
        )
        return digest(json.dumps(kept, sort_keys=True))

    @property
    def ignored(self) -> tuple[str, ...]:
        """Other programs' settings, such as lists of tools to approve."""
        return tuple(self.model_extra or ())


def definition_of(name: str, entry: object) -> Definition:
    if not name.strip() or not name.isprintable() or len(name) > _LONGEST_NAME:
        raise DeskhandError(f"A server needs a name of 1 to {_LONGEST_NAME} printable characters.")
    try:
        return Definition.model_validate(entry)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        cause = cause.removeprefix("Value error, ").replace("valid tuple", "list").replace("valid dictionary", "map")
        raise DeskhandError(f"The entry of {name} is wrong: {f'{place}: ' if place else ''}{cause}.") from None
