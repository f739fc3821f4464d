"""The web, as tools and surfaces use it. Making one starts nothing and imports no HTTP library."""

from __future__ import annotations

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from deskhand.core.errors import DeskhandError
from deskhand.documents.worker import Workers
from deskhand.settings.file import SettingsFile
from deskhand.settings.home import Home
from deskhand.settings.web import SearchProvider
from deskhand.vault.secrets import Vault

if TYPE_CHECKING:
    from deskhand.net.pinning import Resolver
    from deskhand.web.addresses import Require, Url
    from deskhand.web.browser.browser import Browser
    from deskhand.web.fetching import Fetched
    from deskhand.web.search import SearchHit


class Web:
    def __init__(self, config: SettingsFile, vault: Vault, home: Home, workers: Workers) -> None:
        self._config = config
        self._vault = vault
        self._home = home
        self._workers = workers

    @cached_property
    def resolver(self) -> Resolver:
        from deskhand.net.pinning import system_resolver

        return system_resolver

    @cached_property
    def browser(self) -> Browser:
        from deskhand.web.browser.browser import Browser

        return Browser(self._config.current, self._home, self.resolver)

    @property
    def provider(self) -> SearchProvider:
        return self._config.current().web.search

    async def search(self, query: str) -> list[SearchHit]:
        from deskhand.web.search import search

        return await search(query, self._config.current(), self._vault)

    def choose_search(self, provider: SearchProvider, *, key: str = "", url: str = "") -> None:
        """Without a key or an address, the one that is known stays."""
        from deskhand.net.routes import is_web_address
        from deskhand.web.search import KEY_NAMES

        key, url = key.strip(), url.strip()
        if provider == "searxng" and not (is_web_address(url) if url else self._config.current().web.searxng_url):
            raise DeskhandError("SearXNG needs the address of your instance, such as http://localhost:8888.")
        if provider in KEY_NAMES and not (key or self.has_key(provider)):
            raise DeskhandError(f"{provider.title()} needs a key. Paste one, or set {KEY_NAMES[provider]}.")
        chosen = {"search": provider, **({"searxng_url": url} if url and provider == "searxng" else {})}
        self._config.edit({("web", name): value for name, value in chosen.items()})
        if key and provider in KEY_NAMES:
            self._vault.save(KEY_NAMES[provider], key)

    def has_key(self, provider: SearchProvider) -> bool:
        from deskhand.web.search import KEY_NAMES

        return provider in KEY_NAMES and bool(self._vault.get(KEY_NAMES[provider]))

    async def fetch(self, url: Url, require: Require, *, composed: bool) -> Fetched:
        from deskhand.web.fetching import Fetcher

        return await Fetcher(self._config.current(), self.resolver, require, composed=composed).get(url)

    async def page_text(self, page: Fetched, *, whole: bool) -> tuple[str, bool]:
        """Also whether menus and the like were left out."""

        def convert() -> tuple[str, bool]:
            from deskhand.web.articles import page_text

            return self._workers.run(page_text, page.data, page.charset, page.url.text, whole=whole)

        return await asyncio.to_thread(convert)

    async def close(self) -> None:
        if "browser" in vars(self):
            await self.browser.close()
