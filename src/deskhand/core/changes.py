"""Changes to files, as data. The workspace package makes, applies and reverts them."""

from typing import Literal

from deskhand.core.values import AbsolutePath, Text, Value

ChangeKind = Literal["create", "modify", "move", "delete"]


class Folder(Value):
    """A folder that the user opened to a task."""

    path: AbsolutePath
    writable: bool = True


class Node(Value):
    """What stands at a path."""

    kind: Literal["file", "folder", "link"]
    mode: int
    mtime_ns: int
    size: int = 0
    digest: str | None = None
    """SHA-256 of a file's bytes. None where they were not read: for a move, or a file too large to keep."""
    target: AbsolutePath | None = None
    """Where a link points, as it is written in the link."""


class Change(Value):
    """One step, which a single rename or unlink can make. It starts from what the steps before it left."""

    path: AbsolutePath
    before: Node | None
    """What stood at `path`. In a move, that is the file which the move would replace."""
    after: Node | None
    source: AbsolutePath | None = None
    """Where a moved file or folder comes from."""

    @property
    def kind(self) -> ChangeKind:
        if self.source is not None:
            return "move"
        if self.before is None:
            return "create"
        return "delete" if self.after is None else "modify"


class Changeset(Value):
    """Ordered changes that are applied and reverted as one. The undo store holds their bytes under `id`."""

    id: str
    changes: tuple[Change, ...]
    notes: tuple[Text, ...] = ()
    """The tool's own account, for changes that a text diff cannot show."""
    personal: bool = False
    """A memory tool made it, so it may change the user's own memory files."""


class ChangeLine(Value):
    """A change as a person is shown it. Paths are relative to the workspace where they lie in it."""

    kind: ChangeKind
    path: Text
    source: Text | None = None
    folder: bool = False
    size: int = 0
    loses_content: bool = False
    """What is at `path` now would be nowhere afterwards."""
    diff: Text = ""
    note: Text = ""


class Preview(Value):
    """A changeset in a person's words."""

    summary: Text
    """Such as "Moves 41 files and overwrites 2"."""
    changes: tuple[ChangeLine, ...]
    notes: tuple[Text, ...] = ()
