"""From a time that has come to a task. A claim is stored first and names its task, so each firing has one run."""

import asyncio
from datetime import datetime
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from deskhand.automations.outputs import own_versions, recent_runs, unchanged
from deskhand.automations.schedules import TICK, Schedule
from deskhand.core import events as e
from deskhand.core.automations import Automation, Timetable
from deskhand.core.errors import DeskhandError, explain
from deskhand.core.history import as_data
from deskhand.core.ids import new_id
from deskhand.core.results import Fact, Outside, ToolsLoaded
from deskhand.core.tokens import shortened
from deskhand.runtime.feed import POLL_SECONDS
from deskhand.runtime.parts import Parts
from deskhand.runtime.tasks import Choices, Opening, Tasks
from deskhand.store.automations import Standing
from deskhand.store.database import StoreError
from deskhand.store.runs import Claim
from deskhand.workspace.folders import open_folder

MAX_MISSED = 1_000
"""Listed for one gap."""
_LAST_REPLY_TOKENS = 600


class Firing:
    def __init__(self, parts: Parts, tasks: Tasks) -> None:
        self._parts = parts
        self._store = parts.store
        self._tasks = tasks

    def claim_due(self) -> None:
        store, now = self._store, self._store.log.now()
        if store.automations.due(now):
            with store.database.transaction():
                for standing in store.automations.due(now):
                    self._claim(standing, now)

    def claim_now(self, name: str) -> Claim:
        """A run that the user asks for. The schedule stays as it is."""
        automation = self._store.automations.get(name).automation
        now = self._store.log.now().astimezone(ZoneInfo(automation.zone)).replace(microsecond=0)
        claim = self._store.runs.claim(automation.id, "manual", new_id("m"), now)
        assert claim is not None
        return claim

    async def begin(self, claim: Claim) -> bool:
        """Makes the task, unless another process has. False if there is none, the claim having been withdrawn."""
        while True:
            with self._parts.locks.claim(claim.task) as ours:
                if not self._store.runs.is_queued(claim.task):
                    return self._store.automations.behind(claim.task) is not None
                if ours:
                    await self._create(claim, self._store.automations.get(claim.automation).automation)
                    return True
            await asyncio.sleep(POLL_SECONDS)

    def _claim(self, standing: Standing, now: datetime) -> None:
        """The last firing that is due is run, and those before it are missed."""
        automation, runs = standing.automation, self._store.runs
        assert isinstance(automation.trigger, Timetable)
        assert standing.next_due is not None
        schedule = Schedule(automation.trigger, ZoneInfo(automation.zone))
        due = list(islice(takewhile(lambda at: at <= now, schedule.firings(standing.next_due)), MAX_MISSED + 2))
        for at in [*due[:MAX_MISSED], now] if len(due) > MAX_MISSED + 1 else due:
            runs.miss_queued(automation.id)
            runs.claim(automation.id, "schedule", str(at.timestamp()), at.astimezone(schedule.zone))
        self._store.automations.set_due(automation.id, next(schedule.firings(now + TICK), None))

    async def _create(self, claim: Claim, automation: Automation) -> None:
        choices = Choices(
            automation.folders,
            automation.model,
            automation.mode,
            max_cost=automation.max_cost,
            local_only=automation.local_only,
        )
        title = f"{automation.name} · {claim.due.astimezone(ZoneInfo(automation.zone)):%Y-%m-%d %H:%M}"
        opening = Opening(title, outside=claim.outside)
        try:
            opening = await self._opening(title, claim, automation)
            await asyncio.to_thread(self._check_folders, automation)
            await self._tasks.create(automation.goal, choices, task=claim.task, opening=opening)
        except StoreError:
            raise
        except Exception as error:
            # A run that cannot start is a failed task too, so that it is listed, reported and can be resumed.
            blank = e.Setup(folders=(), model="", mode=automation.mode, max_steps=self._parts.settings().max_steps)
            events: list[e.Event] = [
                e.TaskCreated(title=title, setup=choices.over(blank), facts=opening.facts),
                e.UserWrote(text=automation.goal, context=opening.context, outside=opening.outside),
                e.TurnEnded(ending="failed", reason=self._parts.vault.redact(explain(error))),
            ]
            self._store.log.append(claim.task, events)
            self._parts.feed.pump()

    def _check_folders(self, automation: Automation) -> None:
        for folder in automation.folders:
            now = open_folder(folder.path, writable=folder.writable, state=self._parts.home.root, base=folder.path)
            if now != folder:
                raise DeskhandError(f"{folder.path} now leads to {now.path}. Edit the automation to name its folder.")

    async def _opening(self, title: str, claim: Claim, automation: Automation) -> Opening:
        earlier, zone = recent_runs(self._parts, automation.id), ZoneInfo(automation.zone)
        last = max(earlier, key=lambda state: state.created.seq, default=None)
        reply = last.turn.final_reply if last else None
        facts: list[Fact] = [*await asyncio.to_thread(unchanged, own_versions(self._parts, earlier))]
        if last and reply and last.read_outside:
            facts.append(Outside())
        grants = [held.grant for held in self._store.grants.of_automation(automation.id)]
        facts.append(ToolsLoaded(names=tuple(grant.tool for grant in grants if grant.kind == "destination")))
        context = self._parts.prompts.note(
            "run",
            automation=automation,
            cause=claim.cause,
            due=claim.due.astimezone(zone),
            grants=grants,
            last=last,
            last_began=last and last.created.at and last.created.at.astimezone(zone),
            last_reply=as_data(shortened(reply.text, _LAST_REPLY_TOKENS)) if reply else "",
        )
        return Opening(title, context, claim.outside, tuple(facts))
