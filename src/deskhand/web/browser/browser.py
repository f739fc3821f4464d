"""The browser's process. It starts with the first tab, ends with the last, and dies if we do: its pipe closes."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deskhand.core.errors import DeskhandError
from deskhand.net.pinning import Resolver
from deskhand.net.routes import proxy_for
from deskhand.settings.home import Home
from deskhand.settings.schema import Settings
from deskhand.web.addresses import Url
from deskhand.web.browser.profile import Profile
from deskhand.web.browser.programs import browser_program
from deskhand.web.browser.relay import Relay

if TYPE_CHECKING:
    from playwright.async_api import Browser as Process
    from playwright.async_api import StorageState

    from deskhand.web.browser.visit import Visit

IDLE_SECONDS = 15 * 60
_QUIET = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    # Or else each form is described to Google. A --disable-features of ours would replace Playwright's.
    "--autofill-server-url=about:blank",
)
# Nothing may pass the relay by: no lookups of the browser's own, and no UDP.
_RELAYED = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_PASSED_ON = (
    *("PATH", "HOME", "LANG", "LC_", "TZ", "TMP", "TEMP", "DISPLAY", "WAYLAND_", "XDG_", "XAUTHORITY", "DBUS_"),
    *("SYSTEM", "WINDIR", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "PROGRAM"),
)


@dataclass
class _Open:
    visit: Visit
    saved: StorageState
    idle: asyncio.Task[None] | None = None


class Browser:
    def __init__(self, settings: Callable[[], Settings], home: Home, resolve: Resolver) -> None:
        self._settings = settings
        self._home = home
        self._resolve = resolve
        self._lock = asyncio.Lock()
        self._running = AsyncExitStack()
        self._process: Process | None = None
        self._open: dict[str, _Open] = {}
        self.profile = Profile(home.root / "browser")

    @asynccontextmanager
    async def visit(self, task: str) -> AsyncIterator[Visit]:
        """For one call. The tab stays until it has been idle for a while."""
        settings = self._settings()
        browser_program(settings.web)
        from playwright.async_api import Error

        from deskhand.web.browser.visit import in_brief

        opened = None
        try:
            opened = await self._tab(task, settings)
            # A script that never yields would hold some of Playwright's calls for ever.
            async with asyncio.timeout(3 * settings.web.timeout_seconds):
                yield opened.visit
            now: StorageState = {**opened.saved, "cookies": (await opened.visit.tab.context.cookies())}  # type: ignore[typeddict-item]
            self.profile.merge(opened.saved, now)
            opened.saved = now
        except TimeoutError:
            await self.close_tab(task)
            raise DeskhandError("The page stopped answering, and was closed.") from None
        except Error as error:
            raise DeskhandError(f"The browser failed: {in_brief(error)}") from None
        finally:
            if opened and self._open.get(task) is opened:
                opened.idle = asyncio.create_task(self._end_when_idle(task))

    async def sign_in(self, url: Url) -> None:
        """Shows a window for the user's own hands, and keeps what sites store in it until it is closed."""
        settings = self._settings()
        browser_program(settings.web)
        from playwright.async_api import Error

        from deskhand.web.browser.visit import in_brief

        proxy = proxy_for(url.parsed.scheme, url.host, settings.network.proxy)
        async with AsyncExitStack() as stack:
            try:
                process = await _launch(stack, settings, shown=True, flags=_QUIET)
                context = await process.new_context(
                    storage_state=(saved := self.profile.load()),
                    no_viewport=True,
                    proxy={"server": proxy} if proxy and settings.network.proxy else None,
                )
                await (await context.new_page()).goto(str(url.parsed), wait_until="commit")
            except Error as error:
                raise DeskhandError(f"The window could not open {url.host}: {in_brief(error)}") from None
            # Nothing can be read once the last window has closed, so it is read as the user goes along.
            while process.is_connected() and context.pages:
                with suppress(Error):
                    now: StorageState = {"cookies": await context.cookies(), "origins": []}  # type: ignore[typeddict-item]
                    for page in context.pages:
                        with suppress(Error):
                            now["origins"].append(await page.evaluate(_SITE_DATA))
                    self.profile.merge(saved, now)
                    saved = now
                await asyncio.sleep(0.5)

    async def sign_out(self) -> None:
        """Of every site."""
        await self.close()
        self.profile.clear()

    async def close(self) -> None:
        for task in list(self._open):
            await self.close_tab(task)
        async with self._lock:
            await self._stop()

    async def _tab(self, task: str, settings: Settings) -> _Open:
        from deskhand.web.browser.tab import Tab
        from deskhand.web.browser.visit import Visit

        if self._process and not self._process.is_connected():
            await self.close()
        if (opened := self._open.get(task)) and opened.visit.tab.page.is_closed():
            await self.close_tab(task)
        async with self._lock:
            if opened := self._open.get(task):
                if opened.idle:
                    opened.idle.cancel()
                return opened
            self._process = self._process or await _launch(
                self._running, settings, shown=settings.web.show_browser, flags=(*_QUIET, *_RELAYED)
            )
            relay, saved = Relay(settings.network, self._resolve), self.profile.load()
            async with AsyncExitStack() as unless_opened:
                server = await relay.start()
                unless_opened.push_async_callback(relay.close)
                context = await self._process.new_context(
                    proxy={"server": server, "bypass": "<-loopback>"}, storage_state=saved, service_workers="block"
                )
                context.set_default_timeout(settings.web.timeout_seconds * 1000)
                await (tab := Tab(context, relay)).start()
                unless_opened.pop_all()
            self._open[task] = _Open(Visit(tab, self._home.task(task) / "browser.json", settings.web), saved)
            return self._open[task]

    async def _end_when_idle(self, task: str) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        await self.close_tab(task)

    async def close_tab(self, task: str) -> None:
        from playwright.async_api import Error

        async with self._lock:
            if opened := self._open.pop(task, None):
                if opened.idle and opened.idle is not asyncio.current_task():
                    opened.idle.cancel()
                with suppress(Error):
                    await opened.visit.tab.context.close()
                await opened.visit.tab.relay.close()
            if not self._open:
                await self._stop()

    async def _stop(self) -> None:
        self._process = None
        await self._running.aclose()


_SITE_DATA = """({
    origin: location.origin,
    localStorage: Object.entries(localStorage).map(([name, value]) => ({name, value})),
})"""


async def _launch(stack: AsyncExitStack, settings: Settings, *, shown: bool, flags: tuple[str, ...]) -> Process:
    from playwright.async_api import async_playwright

    playwright = await stack.enter_async_context(async_playwright())
    process = await playwright.chromium.launch(
        executable_path=browser_program(settings.web),
        headless=not shown,
        args=flags,
        # Chromium refuses to confine itself as root.
        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        env={name: value for name, value in os.environ.items() if name.upper().startswith(_PASSED_ON)},
    )
    stack.push_async_callback(process.close)
    return process
