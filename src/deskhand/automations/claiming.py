"""Turns the passing of time into claims. Each firing gets one row, whether it is run or missed."""

from datetime import datetime
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from deskhand.automations.schedules import TICK, Schedule, wall
from deskhand.core.automations import Timetable
from deskhand.store.automations import Standing
from deskhand.store.store import Store

MAX_MISSED = 1_000
"""Listed for one gap."""


def claim_due(store: Store) -> None:
    if store.automations.due(now := store.log.now()):
        with store.database.transaction():
            for standing in store.automations.due(now):
                claim_until(store, standing, now)


def claim_until(store: Store, standing: Standing, now: datetime) -> None:
    """The last firing that is due is queued, and those before it are missed. Call it in a transaction."""
    automation, runs = standing.automation, store.runs
    if standing.paused or standing.next_due is None or standing.next_due > now:
        return
    assert isinstance(automation.trigger, Timetable)
    schedule = Schedule(automation.trigger, ZoneInfo(automation.zone))
    due = list(islice(takewhile(lambda at: at <= now, schedule.firings(standing.next_due)), MAX_MISSED + 2))
    for at in [*due[:MAX_MISSED], now] if len(due) > MAX_MISSED + 1 else due:
        runs.miss_queued(automation.id)
        runs.claim(automation.id, "schedule", str(at.timestamp()), at.astimezone(schedule.zone))
    store.automations.set_due(automation.id, next(schedule.firings(now + TICK), None))


def rewind(store: Store, now: datetime) -> None:
    """After a clock that was ahead is put right, what it skipped is due again. What it ran stays claimed."""
    with store.database.transaction():
        for standing in map(store.automations.get, store.runs.claimed_after(now)):
            automation, zone = standing.automation, ZoneInfo(standing.automation.zone)
            # A time before the schedule's own start, as after a flat battery, is itself the wrong one.
            if isinstance(automation.trigger, Timetable) and automation.trigger.start <= wall(now, zone):
                store.runs.release_after(automation.id, now)
                first = next(Schedule(automation.trigger, zone).firings(now), None)
                store.automations.set_due(automation.id, min(filter(None, [first, standing.next_due]), default=None))
