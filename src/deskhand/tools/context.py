"""What a tool is given for one call."""

import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.effects import Effect
from deskhand.core.personas import Persona
from deskhand.core.results import Result, ShellState, Todo
from deskhand.documents.reading import Reader
from deskhand.memory.past_tasks import PastTasks
from deskhand.sandbox.shell import Shell
from deskhand.workspace.folders import Folders
from deskhand.workspace.undo import UndoStore


@dataclass(frozen=True)
class ToolContext:
    task: str
    call: str
    folders: Folders
    undo: UndoStore
    reader: Reader
    seen: Mapping[Path, str]
    """The version of each file that the model last read or wrote."""
    stopping: threading.Event
    """Set on Stop. A coroutine is cancelled, but a thread has to look."""
    show: Callable[[str], None]
    """Streams output to the user while the call runs."""
    require: Callable[[Effect], Awaitable[None]]
    """Declares an effect that the arguments alone did not reveal, before causing it.

    Returns if it is allowed. Otherwise it raises, and once the user has approved the call runs again from its start.
    """
    shell: Shell
    shell_state: ShellState
    load_tools: Callable[[Sequence[str], str], Awaitable[Result]]
    past_tasks: PastTasks
    todos: Sequence[Todo] = ()
    persona: Persona | None = None
    project: str | None = None
