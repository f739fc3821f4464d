"""Prices and context windows, from the data that genai-prices ships. An unknown price stays unknown."""

from functools import cache
from typing import TYPE_CHECKING

from deskhand.core.messages import Usage
from deskhand.models.profiles import Target

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider


@cache
def _listing(name: str, priced_as: str, url: str) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider_model(name, None, priced_as or None, None if priced_as else url)
    except LookupError:
        return None


def listed_window(name: str, priced_as: str, url: str) -> int | None:
    listing = _listing(name, priced_as, url)
    return listing[1].context_window if listing else None


def cost_of(usage: Usage, target: Target) -> float | None:
    prices = target.overrides.prices
    if target.free and not prices:
        return 0
    if not usage.input_tokens and not usage.output_tokens:
        return None
    if prices:
        fresh = (usage.input_tokens - usage.cached_tokens) * prices.input
        cached = usage.cached_tokens * (prices.input if prices.cached is None else prices.cached)
        return (fresh + cached + usage.output_tokens * prices.output) / 1_000_000
    return _listed_cost(usage, target)


def _listed_cost(usage: Usage, target: Target) -> float | None:
    from genai_prices import Usage as Counts

    if not (listing := _listing(target.name, target.priced_as, target.endpoint.url)):
        return None
    provider, model = listing
    counts = Counts(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
    )
    try:
        return float(model.calc_price(counts, provider).total_price)
    except ValueError:  # The server's counts contradict each other.
        return None
