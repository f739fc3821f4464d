"""What a server offers, and what it answers, free of the SDK's types."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field, JsonValue

from deskhand.core.values import Text, Value

MOST_LISTED = 1000
"""Of each kind: tools, resources, prompts."""

Method = Literal["call", "list_resources", "read_resource", "list_prompts", "get_prompt"]


class ListedTool(Value):
    name: Text
    description: Text = ""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    claims_read_only: bool = False
    """The server's own word. It is shown to the user, and decides nothing."""
    method: Method = "call"


class ListedResource(Value):
    uri: Text
    name: Text
    description: Text = ""
    template: bool = False


class PromptArgument(Value):
    name: Text
    description: Text = ""
    required: bool = False


class ListedPrompt(Value):
    name: Text
    description: Text = ""
    arguments: tuple[PromptArgument, ...] = ()

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(each.name + ('' if each.required else '?') for each in self.arguments)})"


class Listing(Value):
    revision: str
    """Of the definition under which it was listed."""
    tools: tuple[ListedTool, ...] = ()
    resources: tuple[ListedResource, ...] = ()
    prompts: tuple[ListedPrompt, ...] = ()


@dataclass(frozen=True)
class Blob:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Content:
    parts: tuple[str | Blob, ...]
    failed: bool = False

    @property
    def text(self) -> str:
        return "\n".join(
            part if isinstance(part, str) else f"[{part.media_type}, {len(part.data):,} bytes]" for part in self.parts
        )
