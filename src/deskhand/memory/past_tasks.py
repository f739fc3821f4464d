"""Search of earlier tasks on behalf of a task, which must not learn what it may not see, nor forget who wrote it."""

from dataclasses import dataclass

from deskhand.core.events import TaskCreated
from deskhand.core.state import TaskState
from deskhand.store.store import Store
from deskhand.store.tasks import TaskSummary

_SHOWN = 6
_CANDIDATES = 200


@dataclass(frozen=True)
class PastTask:
    summary: TaskSummary
    excerpt: str
    reply: str
    """Its last word to the user."""
    read_outside: bool


class PastTasks:
    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, query: str, asker: str) -> list[PastTask]:
        """Best first. The asker's own team is left out."""
        own, found = self._store.tasks.get(asker), list[PastTask]()
        for hit in self._store.search.find(query, _CANDIDATES):
            summary = self._store.tasks.get(hit.task)
            if (summary.lead or summary.id) == (own.lead or own.id) or not self._may_see(own, summary):
                continue
            state = self._state(summary.id)
            exposed = state.read_outside or bool(summary.lead and self._state(summary.lead).read_outside)
            reply = state.turn.final_reply
            found.append(PastTask(summary, hit.excerpt, reply.text if reply else "", exposed))
            if len(found) == _SHOWN:
                break
        return found

    def is_local_only(self, task: str) -> bool:
        return self._is_local_only(self._store.tasks.get(task))

    def _may_see(self, own: TaskSummary, other: TaskSummary) -> bool:
        inside = own.setup.local_only and own.project is not None and own.project == other.project
        return inside or not self._is_local_only(other)

    def _is_local_only(self, task: TaskSummary) -> bool:
        """As its project was when it began, or is now."""
        project = self._store.projects.find(task.project) if task.project else None
        return task.setup.local_only or bool(project and project.local_only)

    def _state(self, task: str) -> TaskState:
        created, *events = self._store.log.read(task)
        assert isinstance(created, TaskCreated)
        state = TaskState(created)
        for event in events:
            state.apply(event)
        return state
