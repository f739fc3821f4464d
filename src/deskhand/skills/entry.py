"""What skills, personas and plugins have in common."""

from typing import Literal

from pydantic import BaseModel, Field

from deskhand.core.values import AbsolutePath, Text, Value
from deskhand.skills.front_matter import Line

Kind = Literal["skill", "persona", "plugin"]
Origin = Literal["workspace", "user", "plugin", "built-in"]
MAX_DESCRIPTION = 1024


class Labels(BaseModel, defer_build=True):
    """The part of `metadata` that is shown to people."""

    title: Line = ""
    title_zh: Line = Field("", alias="title-zh")
    description_zh: Line = Field("", alias="description-zh")


class Entry(Value):
    name: str
    title: Text
    description: Text
    title_zh: Text = ""
    description_zh: Text = ""
    origin: Origin
    path: AbsolutePath
    """Its folder, or a persona's file."""


class LeftOut(Value):
    """Why something was left out."""

    path: Text
    cause: Text

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
