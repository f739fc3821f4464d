"""What a model can do. It is data: the user's settings first, then what its server said, then what its name tells."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from deskhand.models.providers import Endpoint
from deskhand.settings.models import ModelOverrides, ReasoningReplay


@dataclass(frozen=True)
class Profile:
    window: int | None
    """Its context size in tokens, where known."""
    max_output: int
    """The limit that each request sets on the reply. At most a quarter of the window, unless the user chose it."""
    vision: bool
    local: bool
    """What it is sent stays on the user's own machines."""


@dataclass(frozen=True)
class Family:
    hosted: bool = False
    """Only its maker runs it, so a server on this machine that offers it is passing requests on."""
    vision: bool | None = None
    good_at_tools: bool = False
    max_output: int = 8192
    adaptive_thinking: bool = False


@dataclass(frozen=True)
class Lessons:
    """What a server has said about a model since this process started."""

    window: int | None = None
    max_output: int | None = None
    vision: bool | None = None
    replay_reasoning: ReasoningReplay | None = None
    refused: frozenset[str] = frozenset()
    """Optional parameters that it does not take."""


@dataclass(frozen=True)
class Target:
    """One model at one endpoint, with all that shapes a request to it."""

    model: str
    """`provider:name`."""
    name: str
    endpoint: Endpoint
    profile: Profile
    idle_seconds: float
    priced_as: str = ""
    free: bool = False
    replay_reasoning: ReasoningReplay = "own"
    refused: frozenset[str] = frozenset()
    overrides: ModelOverrides = field(default_factory=ModelOverrides)

    @property
    def owner(self) -> str:
        """Marks the private parts of its replies."""
        return f"{self.endpoint.api}/{self.model}"


@cache
def _rows() -> list[dict[str, Any]]:
    text = files(__package__).joinpath("families.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["family"])


@cache
def family_of(name: str) -> Family:
    matching = (row for row in _rows() if re.search(row["pattern"], name.lower()))
    return Family(**{key: value for row in matching for key, value in row.items() if key != "pattern"})
