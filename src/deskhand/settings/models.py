"""The settings that choose models and say how to reach them."""

from pydantic import BaseModel, Field


class ModelSettings(BaseModel, extra="forbid", frozen=True):
    model: str | None = Field(None, description="The model of a new task, as `provider:model`.")
