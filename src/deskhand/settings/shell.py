"""The settings of `[shell]`."""

from pathlib import Path

from pydantic import BaseModel, Field, PositiveInt


class ShellSettings(BaseModel, extra="forbid", frozen=True):
    timeout_seconds: PositiveInt = Field(120, description="How long a command may run, unless the model names a time.")
    bwrap: Path | None = Field(None, description="The bubblewrap program. `DESKHAND_BWRAP` wins; the default is PATH.")
    toolchains: tuple[Path, ...] = Field((), description="More folders that every command may read.")
    variables: dict[str, str] = Field({}, description="More variables for every command. The model can read them.")
    max_memory_mb: PositiveInt = Field(8192, description="The memory that one process may allocate.")
    max_processes: PositiveInt = Field(1024, description="The processes and threads of one command.")
    max_staged_mb: PositiveInt = Field(2048, description="What one staged command may write, moved files included.")
    max_checkpoint_mb: PositiveInt = Field(1024, description="What is copied before a command that is not staged.")
    max_output_mb: PositiveInt = Field(4, description="The output that is kept of one command: its start and its end.")
    max_jobs: PositiveInt = Field(8, description="Background jobs that one task may run at a time.")
