"""Web search, by the provider that the user chose. Its address is the user's or ours, never the model's."""

import asyncio
import html
import re
from collections.abc import Iterable

import httpx2
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Text, Value
from deskhand.net.http import async_client, explain_connection
from deskhand.net.routes import is_web_address, proxy_for
from deskhand.settings.schema import Settings
from deskhand.settings.web import SearchProvider
from deskhand.vault.secrets import Vault

KEY_NAMES: dict[SearchProvider, str] = {"brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY"}
BRAVE = "https://api.search.brave.com/res/v1/web/search"
TAVILY = "https://api.tavily.com/search"
KEYLESS_ENGINES = "duckduckgo,brave,mojeek,startpage,yahoo"
_RESULTS = 8
_MAX_QUERY_LENGTH = 400
_SNIPPET_LENGTH = 500
_CHOOSE = "The user can choose another provider in Settings, or with `deskhand web provider`."


class SearchHit(Value):
    title: Text
    url: Text
    snippet: Text

    def __str__(self) -> str:
        return f"{self.title}\n{self.url}\n{self.snippet}".strip()


class _Item(BaseModel):
    title: str | None = None
    url: str | None = Field(None, validation_alias=AliasChoices("url", "href"))
    snippet: str | None = Field(None, validation_alias=AliasChoices("description", "content", "body"))


class _Answer(BaseModel):
    results: list[_Item] = Field([], validation_alias=AliasChoices("results", AliasPath("web", "results")))


async def search(query: str, settings: Settings, vault: Vault) -> list[SearchHit]:
    query, provider = " ".join(query.split()), settings.web.search
    if not 0 < len(query) <= _MAX_QUERY_LENGTH:
        raise DeskhandError(f"A query holds 1 to {_MAX_QUERY_LENGTH} characters. Give a few keywords.")
    try:
        async with asyncio.timeout(settings.web.timeout_seconds):
            if provider == "keyless":
                return _hits(await asyncio.to_thread(_keyless, query, settings))
            return _hits(await _ask(provider, query, settings, vault))
    except TimeoutError:
        raise DeskhandError(f"The search took too long. Try again. {_CHOOSE}") from None


def _keyless(query: str, settings: Settings) -> list[_Item]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    network = settings.network
    engines = DDGS(
        proxy=proxy_for("https", "duckduckgo.com", network.proxy),
        timeout=10,
        verify=str(network.ca_file.expanduser()) if network.ca_file else True,
    )
    region = "cn-zh" if re.search("[\u4e00-\u9fff]", query) and not re.search("[\u3040-\u30ff]", query) else "us-en"
    try:
        found = engines.text(query, region=region, max_results=_RESULTS, backend=KEYLESS_ENGINES)
    except DDGSException:
        # The library cannot tell a refusal from an empty page of results.
        raise DeskhandError(
            f"The keyless search engines found nothing, refused, or cannot be reached. Try other words. {_CHOOSE}"
        ) from None
    return [_Item.model_validate(each) for each in found]


async def _ask(provider: SearchProvider, query: str, settings: Settings, vault: Vault) -> list[_Item]:
    async with async_client(settings.network) as client:
        request = _request(client, provider, query, settings, vault)
        try:
            response = await client.send(request, follow_redirects=provider == "searxng")
        except httpx2.HTTPError as error:
            raise DeskhandError(explain_connection(error, request.url.host)) from None
    if not response.is_success:
        raise DeskhandError(f"{request.url.host} answered {response.status_code}. {_advice(provider, response)}")
    try:
        return _Answer.model_validate_json(response.content).results
    except ValidationError:
        raise DeskhandError(f"{request.url.host} did not answer with search results. {_CHOOSE}") from None


def _request(
    client: httpx2.AsyncClient, provider: SearchProvider, query: str, settings: Settings, vault: Vault
) -> httpx2.Request:
    if provider == "searxng":
        if settings.web.searxng_url is None:
            raise DeskhandError("SearXNG needs an address. Set it with `deskhand web provider searxng --url URL`.")
        address = str(settings.web.searxng_url).rstrip("/").removesuffix("/search")
        return client.build_request("GET", f"{address}/search", params={"q": query, "format": "json"})
    key = (vault.get(KEY_NAMES[provider]) or "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise DeskhandError(
            f"There is no usable {KEY_NAMES[provider]}. Add it with `deskhand web provider {provider}`."
        )
    if provider == "brave":
        headers = {"Accept": "application/json", "X-Subscription-Token": key}
        return client.build_request("GET", BRAVE, params={"q": query, "count": _RESULTS}, headers=headers)
    body = {"query": query, "max_results": _RESULTS}
    return client.build_request("POST", TAVILY, json=body, headers={"Authorization": f"Bearer {key}"})


def _advice(provider: SearchProvider, response: httpx2.Response) -> str:
    match response.status_code:
        case 403 if provider == "searxng":
            return "Its settings.yml must list json under search.formats."
        case 401 | 403 | 422 if provider in KEY_NAMES:
            return f"Check the key, or replace it with `deskhand web provider {provider}`."
        case 402 | 429 | 432 | 433:
            return f"The rate or the plan's limit is reached. Wait a little. {_CHOOSE}"
        case _:
            return f"Try again later. {_CHOOSE}"


def _hits(items: Iterable[_Item]) -> list[SearchHit]:
    hits: dict[str, SearchHit] = {}
    for item in items:
        if item.url and item.url.isprintable() and is_web_address(item.url):
            hits.setdefault(item.url, SearchHit(title=_plain(item.title), url=item.url, snippet=_plain(item.snippet)))
    return list(hits.values())[:_RESULTS]


def _plain(text: str | None) -> str:
    """Brave marks the words that match."""
    return " ".join(html.unescape(re.sub(r"</?strong>", "", text or "")).split())[:_SNIPPET_LENGTH]
