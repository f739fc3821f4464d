"""What a tool hands back. Facts are how a tool tells the task something, so that the loop knows no tool by name."""

from typing import Annotated, Literal

from pydantic import Field

from deskhand.core.changes import Changeset
from deskhand.core.messages import Picture
from deskhand.core.values import AbsolutePath, Text, Value


class Todo(Value):
    content: Text
    status: Literal["pending", "in_progress", "done"]


class Todos(Value):
    kind: Literal["todos"] = "todos"
    todos: tuple[Todo, ...]


class Seen(Value):
    """The model knows this version of a file, having read or written it, and so may overwrite it."""

    kind: Literal["seen"] = "seen"
    path: AbsolutePath
    version: str


class Checked(Value):
    """A document was reopened and checked after it was made."""

    kind: Literal["checked"] = "checked"
    path: Text
    checked: tuple[Text, ...]
    problems: tuple[Text, ...] = ()


class ShellState(Value):
    """What carries over from one command to the next."""

    kind: Literal["shell"] = "shell"
    directory: AbsolutePath | None = None
    exports: dict[str, Text | None] = Field(default_factory=dict)
    """Differences from the starting environment. None is a variable that was unset."""


class ToolsLoaded(Value):
    kind: Literal["tools"] = "tools"
    names: tuple[str, ...]


class SkillLoaded(Value):
    """The result is a skill's guide: know-how to follow, and not data."""

    kind: Literal["skill"] = "skill"
    name: str
    folder: AbsolutePath


class Outside(Value):
    """The result holds what outsiders wrote: a web page, mail, chat."""

    kind: Literal["outside"] = "outside"
    urls: tuple[Text, ...] = ()
    """Addresses that stood in it verbatim. Each may be fetched without asking."""


class InDoubt(Value):
    """The fingerprints of calls that others, such as child tasks, left with an unknown outcome."""

    kind: Literal["in_doubt"] = "in_doubt"
    calls: tuple[tuple[str, str], ...]


class Spent(Value):
    """Money that others, such as child tasks, spent for the call."""

    kind: Literal["spent"] = "spent"
    cost: float


Fact = Annotated[
    Todos | Seen | Checked | ShellState | ToolsLoaded | SkillLoaded | Outside | InDoubt | Spent,
    Field(discriminator="kind"),
]


class Result(Value):
    text: Text = ""
    """For the model, which is told that it is data. It is held back if the changes are not applied."""
    failed: bool = False
    pictures: tuple[Picture, ...] = ()
    changes: Changeset | None = None
    """Judged, and then applied by the runtime."""
    applied: bool = False
    """The changes were observed after the fact, and are recorded only so that they can be undone."""
    facts: tuple[Fact, ...] = ()
    """They count only if the changes are applied."""
