"""What an automation's earlier runs wrote: it may overwrite that, and is not set off by it."""

from collections.abc import Sequence
from pathlib import Path

from deskhand.core.changes import Node
from deskhand.core.results import Seen
from deskhand.core.state import TaskState
from deskhand.runtime.parts import Parts
from deskhand.workspace.nodes import node_at
from deskhand.workspace.versions import seen_after, version_of

_RUNS_LOOKED_AT = 4
_FILES_REMEMBERED = 200


def recent_runs(parts: Parts, automation: str) -> list[TaskState]:
    """Oldest first. More than one, since a run that waited can finish after a later one."""
    return [parts.journal(task).state for task in reversed(parts.store.runs.latest_tasks(automation, _RUNS_LOOKED_AT))]


def written_by(parts: Parts, runs: Sequence[TaskState]) -> dict[Path, Node]:
    """Each file as they last left it."""
    applied = sorted((made for state in _families(parts, runs) for made in state.applied.values()), key=lambda m: m.seq)
    left = ((c.path, c.before if made.undone else c.after) for made in applied for c in made.changes.changes)
    return {path: node for path, node in left if node}


def is_as_written(path: Path, written: Node | None) -> bool:
    if written is None or (node := node_at(path)) is None:
        return False
    same_time = (node.size, node.mtime_ns) == (written.size, written.mtime_ns)
    return same_time or (written.digest is not None and written.digest == version_of(path))


def own_versions(parts: Parts, runs: Sequence[TaskState]) -> list[Seen]:
    """Each run hands on what it inherited, so a file that is written once a month is not forgotten in between."""
    families = _families(parts, runs)
    inherited = [fact for state in families for fact in state.created.facts if isinstance(fact, Seen)]
    written = [
        fact
        for state in families
        for made in state.applied.values()
        for fact in seen_after(made.changes, {})
        if state.seen.get(fact.path) == fact.version
    ]
    return list(dict.fromkeys(reversed([*inherited, *written])))[:_FILES_REMEMBERED]


def unchanged(versions: Sequence[Seen]) -> list[Seen]:
    present = {path: version_of(path) for path in {fact.path for fact in versions}}
    return [fact for fact in reversed(versions) if present[fact.path] == fact.version]


def _families(parts: Parts, runs: Sequence[TaskState]) -> list[TaskState]:
    children = [parts.journal(child).state for run in runs for child in parts.store.tasks.children(run.id)]
    return [*runs, *children]
