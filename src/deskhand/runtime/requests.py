"""One step of the model: choose it, make the history fit, stream its reply into the log."""

import asyncio
from contextlib import suppress

from deskhand.core import events as e
from deskhand.core.errors import DeskhandError
from deskhand.core.messages import Request
from deskhand.core.tokens import shortened
from deskhand.models.gateway import ContextOverflowError
from deskhand.runtime.compaction import Compaction
from deskhand.runtime.exchange import exchange, side_request
from deskhand.runtime.journal import Journal
from deskhand.runtime.parts import Parts

_TITLE_SECONDS = 10


async def ask_model(parts: Parts, journal: Journal) -> None:
    """Does one thing and returns, so that a stop or a cap is noticed between a compaction and the request."""
    state = journal.state
    if reason := _over_monthly_cap(parts):
        return journal.append(e.TurnEnded(ending="limit", reason=reason))
    system, tools = parts.prompts.system(state), parts.toolbox.of(state).specs(state.loaded_tools)
    compaction = Compaction(parts, journal, system, tools)
    model = compaction.model_with_room()
    if model is None:
        return await compaction.run()
    title = asyncio.create_task(_entitle(parts, journal)) if not (state.history.settled or journal.lead) else None
    try:
        saw = state.seq
        reply = await exchange(parts, journal, model, Request(system, state.history.view(), tools), shown=True)
        journal.append(e.ModelReplied(reply=reply, saw=saw))
        if title:
            await title
    except ContextOverflowError as overflow:
        compaction.learn(model, overflow.window, compaction.used)
    finally:
        if title:
            title.cancel()


def _over_monthly_cap(parts: Parts) -> str | None:
    if (cap := parts.settings().max_monthly_cost) is None:
        return None
    spent = parts.store.usage.spent_since(parts.store.log.now().date().replace(day=1))
    return f"Stopped unfinished: this month has cost ${spent:.2f}, and its cap is ${cap:.2f}." if spent >= cap else None


async def _entitle(parts: Parts, journal: Journal) -> None:
    """Only where a fast model is set. Otherwise, or if it fails, the request's first line stays the title."""
    if parts.settings().roles.fast is None:
        return
    with suppress(DeskhandError, TimeoutError):
        async with asyncio.timeout(_TITLE_SECONDS):
            goal = shortened(journal.state.words[0], 500)
            title = await side_request(parts, journal, "title", parts.prompts.render("title"), goal)
        if title := " ".join(title.split()).strip("\"“”'")[:80]:
            journal.append(e.Labelled(title=title))
