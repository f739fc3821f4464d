"""The settings of `[shell]`."""

from pydantic import BaseModel, Field, PositiveInt


class ShellSettings(BaseModel, extra="forbid", frozen=True):
    timeout_seconds: PositiveInt = Field(120, description="How long a command may run, unless the model names a time.")
