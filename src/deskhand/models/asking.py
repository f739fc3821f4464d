"""Asks one model until it has answered: waits out passing errors, and adapts to what its server refuses."""

import asyncio
import random
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from deskhand.core.messages import Delta, Message, Reply, Request, Usage
from deskhand.models.builtin_server import BuiltInServer
from deskhand.models.clients import Clients
from deskhand.models.draft import Draft
from deskhand.models.errors import ContextOverflowError, PassingError, RejectedError
from deskhand.models.gemini_schema import GeminiTools
from deskhand.models.memo import Memo
from deskhand.models.pictures import Pictures, illustrated
from deskhand.models.prices import cost_of
from deskhand.models.profiles import Lessons, Target
from deskhand.models.providers import BUILT_IN
from deskhand.models.remedies import blames_private_parts, lesson_from
from deskhand.models.targets import Targets
from deskhand.settings.models import ModelSettings

_M = TypeVar("_M", bound=Message)
Unanswered = Callable[[Usage], None]
"""Told of each request that was sent and brought no reply: its host got the data all the same."""
_LONGEST_WAIT = 120
_LONGEST_BACKOFF = 30


@dataclass(frozen=True)
class Retrying:
    """Tells the user why the reply is late, or what was changed to get one."""

    text: str


@dataclass
class _Effort:
    """How one request has fared so far."""

    failures: int = 0
    stripped: dict[int, Message] = field(default_factory=dict)
    """Messages that go without their pictures or private parts this time, by identity."""


class Asker:
    def __init__(
        self, settings: Callable[[], ModelSettings], targets: Targets, clients: Clients, server: BuiltInServer
    ) -> None:
        self._settings = settings
        self._targets = targets
        self._clients = clients
        self._server = server
        self._pictures = Pictures()
        self._gemini_tools = GeminiTools()
        self._stripped: dict[str, Memo[Message, Message]] = {}
        """For each model, the messages that it only took once stripped, and what was sent for them."""

    async def ask(
        self, model: str, request: Request, unanswered: Unanswered | None
    ) -> AsyncGenerator[Delta | Retrying | Reply]:
        effort = _Effort()
        while True:
            target = await self._reach(model)
            try:
                with _reported_unless_answered(target, unanswered) as note:
                    async with aclosing(self._attempt(target, request, effort)) as items:
                        async for item in items:
                            note(item)
                            yield item
                return
            except ContextOverflowError as overflow:
                self._make_room(target, overflow)
            except RejectedError as rejection:
                if notice := await self._adapt(target, request, rejection, effort):
                    yield Retrying(notice)
            except PassingError as error:
                wait = self._wait_after(error, effort)
                yield Retrying(f"{error} Trying again in {wait:.0f} s.")
                await asyncio.sleep(wait)

    async def _reach(self, model: str) -> Target:
        """Starts the built-in server if need be."""
        target = self._targets.resolve(model)
        if target.endpoint.provider == BUILT_IN:
            return replace(target, endpoint=await self._server.serve(target))
        return target

    async def _attempt(
        self, target: Target, request: Request, effort: _Effort
    ) -> AsyncGenerator[Delta | Retrying | Reply]:
        with self._clients.explaining(target.model, target.endpoint):
            wire = await self._clients.wire(target.endpoint)
            if target.model not in self._targets.lessons:
                self._targets.lessons[target.model] = await wire.describe(target.name)
                target = await self._reach(target.model)
            history = await self._history(target, request, effort)
            tools = request.tools
            if target.endpoint.api == "gemini" or "gemini" in target.name.lower():
                tools, dropped = self._gemini_tools.convert(tools)
                if dropped:
                    yield Retrying(f"{target.model} cannot take the schema of {', '.join(dropped)}. Going on without.")
            draft = Draft(target, tools)
            async with aclosing(wire.stream(Request(request.system, history, tools), draft)) as deltas:
                async for delta in deltas:
                    yield delta
            reply = draft.finish()
        for delta in draft.catch_up(reply.text):
            yield delta
        for message in request.history if effort.stripped else ():
            if id(message) in effort.stripped:
                self._stripped[target.model].put(message, effort.stripped[id(message)])
        usage = reply.usage.model_copy(update={"cost": cost_of(reply.usage, target)})
        yield reply.model_copy(update={"usage": usage})

    async def _history(self, target: Target, request: Request, effort: _Effort) -> list[Message]:
        known = self._stripped.setdefault(target.model, Memo())
        history = []
        for original in request.history:
            message = known.get(original) or effort.stripped.get(id(original)) or original
            if not isinstance(message, Reply) and message.pictures:
                message = await self._pictures.prepare(message, shown=target.profile.vision)
            history.append(message)
        return history

    def _make_room(self, target: Target, overflow: ContextOverflowError) -> None:
        """Learns the window and raises, unless the excess may have been our own output limit, which is now lower."""
        if target.endpoint.sized_by_us:
            raise ContextOverflowError(self._targets.resolve(target.model).profile.window) from None
        if overflow.window:
            known = self._targets.lessons.get(target.model) or Lessons()
            self._targets.lessons[target.model] = replace(known, window=overflow.window)
        lowered = self._targets.resolve(target.model).profile.max_output < target.profile.max_output
        if not (overflow.counts_output and lowered):
            raise overflow

    async def _adapt(self, target: Target, request: Request, rejection: RejectedError, effort: _Effort) -> str | None:
        """Changes the next attempt, and says what the user should know. Raises if nothing is left to change."""
        known = self._targets.lessons.get(target.model) or Lessons()
        if (lessons := lesson_from(rejection.reason, target, known)) != known:
            self._targets.lessons[target.model] = lessons
            return None
        if blames_private_parts(rejection.reason) and (signed := self._untried(target, effort, _signed(request))):
            effort.stripped |= {id(reply): reply.model_copy(update={"private": None}) for reply in signed}
            return f"{target.model} no longer accepts its earlier reasoning. Trying again without it."
        if target.profile.vision and (shown := self._untried(target, effort, illustrated(request.history))):
            effort.stripped |= {id(message): await self._pictures.prepare(message, shown=False) for message in shown}
            return f"{rejection} Trying again without the pictures."
        raise rejection

    def _untried(self, target: Target, effort: _Effort, messages: Iterable[_M]) -> list[_M]:
        known = self._stripped.setdefault(target.model, Memo())
        return [message for message in messages if id(message) not in effort.stripped and not known.get(message)]

    def _wait_after(self, error: PassingError, effort: _Effort) -> float:
        network = self._settings().network
        if effort.failures >= min(network.retries, network.retries if error.retries is None else error.retries):
            tries = f" It was tried {effort.failures + 1} times." if effort.failures else ""
            raise PassingError(f"{error}{tries} Try again later, or choose another model.") from None
        if error.wait and error.wait > _LONGEST_WAIT:
            raise PassingError(
                f"{error} Try again in {error.wait / 60:.0f} minutes, or choose another model."
            ) from None
        backoff = min(network.retry_seconds * 2.0**effort.failures, _LONGEST_BACKOFF) * random.uniform(0.75, 1)
        effort.failures += 1
        return backoff if error.wait is None else error.wait


@contextmanager
def _reported_unless_answered(target: Target, unanswered: Unanswered | None) -> Iterator[Callable[[object], None]]:
    seen: set[type] = set()
    try:
        yield lambda item: seen.add(type(item))
    finally:
        if unanswered and Reply not in seen:
            # A stream that broke off may be billed, and nobody has said for how much.
            cost = None if Delta in seen and not target.free else 0
            unanswered(Usage(model=target.model, host=target.endpoint.host, cost=cost))


def _signed(request: Request) -> list[Reply]:
    return [message for message in request.history if isinstance(message, Reply) and message.private]
