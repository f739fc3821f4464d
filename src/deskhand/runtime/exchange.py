"""A request to a model on a task's behalf, and its reply."""

from contextlib import aclosing
from typing import Literal

from deskhand.core.events import Notice, SideRequestMade
from deskhand.core.messages import Delta, Reply, Request, Usage, UserMessage
from deskhand.core.state import TaskState
from deskhand.runtime.journal import Journal
from deskhand.runtime.parts import Parts


async def exchange(parts: Parts, journal: Journal, model: str, request: Request, *, shown: bool) -> Reply:
    def unanswered(usage: Usage) -> None:
        journal.append(SideRequestMade(purpose="unanswered", usage=usage))

    confined = local_only(parts, journal.state)
    async with aclosing(parts.models.stream(model, request, local_only=confined, unanswered=unanswered)) as stream:
        async for item in stream:
            match item:
                case Reply():
                    return item
                case Delta():
                    if shown:
                        journal.show(item)
                case _:
                    journal.append(Notice(text=parts.vault.redact(item.text)))
    raise AssertionError("a stream ends with a reply or an error")


async def side_request(
    parts: Parts, journal: Journal, purpose: Literal["title", "summary"], system: str, text: str
) -> str:
    """Offers no tools, and goes to the fast model."""
    request = Request(system, [UserMessage(text=text)])
    reply = await exchange(parts, journal, fast_model(parts, journal.state), request, shown=False)
    journal.append(SideRequestMade(purpose=purpose, usage=reply.usage))
    return reply.text


def fast_model(parts: Parts, state: TaskState) -> str:
    return permitted(parts, state, parts.settings().roles.fast) or state.setup.model


def permitted(parts: Parts, state: TaskState, model: str | None) -> str | None:
    """A role's model, unless it is unset or the task may not leave this machine for it."""
    return model if model and (not local_only(parts, state) or parts.models.profile(model).local) else None


def local_only(parts: Parts, state: TaskState) -> bool:
    """Marking a project holds its existing tasks too."""
    project = parts.store.projects.find(state.created.project) if state.created.project else None
    return project.local_only if project else state.setup.local_only
