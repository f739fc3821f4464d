"""Tokens and money. A price that is not known is null, never zero."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Query

from deskhand.core.values import Text, Value
from deskhand.server.service import TheApp
from deskhand.store.usage import UsageTotal

router = APIRouter(tags=["usage"])

_MOST_TASKS = 200


class UsageReport(Value):
    today: date
    since: date
    spent_this_month: float
    """By all tasks, as the monthly cap counts it."""
    days: list[UsageTotal]
    models: list[UsageTotal]
    hosts: list[UsageTotal]
    tasks: list[UsageTotal]
    """The dearest first, and at most 200."""
    steps: list[UsageTotal]
    """Only for one task."""
    titles: dict[str, Text]


@router.get("/usage")
async def get_usage(
    app: TheApp, days: Annotated[int, Query(ge=1, le=366)] = 30, task: str | None = None
) -> UsageReport:
    """Of the last `days` days or, for one `task`, of its whole life."""
    ledger, today = app.store.usage, app.store.log.now().date()
    since = today - timedelta(days - 1) if task is None else date.min
    tasks = sorted(ledger.totals("task", task=task, since=since), key=_weight, reverse=True)[:_MOST_TASKS]
    named = [each.key for each in tasks if each.key] if task is None else [task]
    return UsageReport(
        today=today,
        since=since,
        spent_this_month=ledger.spent_since(today.replace(day=1)),
        days=ledger.totals("day", task=task, since=since),
        models=sorted(ledger.totals("model", task=task, since=since), key=_weight, reverse=True),
        hosts=ledger.totals("host", task=task, since=since),
        tasks=tasks,
        steps=[] if task is None else ledger.totals("step", task=task),
        titles={each: app.store.tasks.get(each).title for each in named},
    )


def _weight(total: UsageTotal) -> tuple[float, int]:
    return total.cost or 0, total.input_tokens + total.output_tokens
