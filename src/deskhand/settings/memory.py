"""The settings of `[memory]`."""

from pydantic import BaseModel, Field, NonNegativeInt


class MemorySettings(BaseModel, extra="forbid", frozen=True):
    max_tokens: NonNegativeInt = Field(4000, description="What memory and AGENTS.md may add to a task's prompt.")
    daily_log: bool = Field(True, description="Note each task in its workspace's memory folder.")
