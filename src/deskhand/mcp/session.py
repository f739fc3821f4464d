"""One life of a server, from its start to its end.

The SDK's contexts must be left by the task that entered them, so a task of the session's own holds them, and whoever
waits for the start can be cancelled without ending it.
"""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Literal, TypeVar

import anyio
import httpx2
import mcp_types as types
from mcp import Client
from mcp.client.session import IncomingMessage
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from pydantic import ValidationError

from deskhand.mcp import wire
from deskhand.mcp.failures import innermost
from deskhand.mcp.listing import Listing
from deskhand.mcp.server import Server
from deskhand.mcp.surroundings import Surroundings
from deskhand.mcp.transports import Traces, over_http, over_pipes

_LISTING_SECONDS = 10
_CHANGES = (
    types.ToolListChangedNotification,
    types.ResourceListChangedNotification,
    types.PromptListChangedNotification,
)
_QUIET_SECONDS = 0.1

# The SDK logs a traceback for each banner line that a server prints. What matters is raised as well.
for _logger in map(logging.getLogger, ("mcp", "client")):
    _logger.addHandler(logging.NullHandler())
    _logger.propagate = False

_Item = TypeVar("_Item")
_Way = tuple[Literal["stdio", "http", "sse"], Literal["legacy", "auto"]]


class Session:
    def __init__(self, server: Server, around: Surroundings) -> None:
        self.traces = Traces()
        self.failure: BaseException | None = None
        self.client: Client | None = None
        """Once it has started, and until it ends."""
        self.transport = ""
        self._server = server
        self._around = around
        self._listing = Listing(revision=server.definition.revision)
        self._listing_lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._announces = False
        self._settled = asyncio.Event()
        self._scope = anyio.CancelScope()
        self._task = asyncio.create_task(self._live())

    @property
    def over(self) -> bool:
        return self._task.done() or self._scope.cancel_called

    async def started(self) -> Client:
        await self._settled.wait()
        if self.client is None:
            raise self.failure or ConnectionClosedError(types.CONNECTION_CLOSED, "Connection closed")
        return self.client

    async def close(self) -> None:
        self._scope.cancel()
        await asyncio.wait([self._task])

    async def list_tools(self, client: Client) -> None:
        async with self._listing_lock:
            try:
                tools = await wire.tools_of(client)
            except MCPError as error:
                if client.server_capabilities.tools or isinstance(error, ConnectionClosedError):
                    raise
                tools = ()
            self._listing = self._listing.model_copy(update={"tools": tools})
            self._around.registry.remember(self._server, self._listing)

    async def list_extras(self, client: Client) -> Listing:
        """A server that cannot list its resources or prompts still has its tools."""
        offers = client.server_capabilities
        resources, templates, prompts = await asyncio.gather(
            _or_nothing(wire.resources_of, client if offers.resources else None),
            _or_nothing(wire.templates_of, client if offers.resources else None),
            _or_nothing(wire.prompts_of, client if offers.prompts else None),
        )
        self._listing = self._listing.model_copy(update={"resources": resources + templates, "prompts": prompts})
        return self._listing

    async def catch_up(self, client: Client) -> None:
        """After a call. The word that the tools have changed may come after its result, or by another stream.

        Asking a local server costs next to nothing. A remote one is asked only if its tools are known to change.
        """
        offered = client.server_capabilities.tools
        if self.transport == "stdio" or self._announces or (offered and offered.list_changed):
            with suppress(Exception):
                await asyncio.wait_for(self.list_tools(client), _LISTING_SECONDS)

    async def _live(self) -> None:
        try:
            with self._scope:
                await self._try_each_way()
        finally:
            self.client = None
            self._settled.set()

    async def _try_each_way(self) -> None:
        """Only a refusal in the protocol leads to the next way. The first failure is the one that is reported."""
        first: tuple[BaseException, Traces] | None = None
        deadline = anyio.current_time() + self._server.definition.start_seconds
        for way in self._ways():
            self.traces = Traces()
            try:
                return await self._serve(way, deadline)
            except Exception as group:
                error = innermost(group)
            first = first or (error, self.traces)
            refused = isinstance(error, MCPError | httpx2.HTTPStatusError | httpx2.SSEError)
            if self._settled.is_set() or not refused or isinstance(error, ConnectionClosedError):
                break
        if first:
            self.failure, self.traces = first
        return None

    def _ways(self) -> list[_Way]:
        """Over pipes the older handshake goes first, because some programs hang or exit on any other first message."""
        definition = self._server.definition
        if definition.command:
            return [("stdio", "legacy"), ("stdio", "auto")]
        ways: list[_Way] = [("http", "auto"), ("sse", "legacy")]
        named_sse = definition.url.partition("?")[0].rstrip("/").endswith("/sse")
        sse_first = definition.type == "sse" or (definition.type is None and named_sse)
        return ways[::-1] if sse_first else ways

    async def _serve(self, way: _Way, deadline: float) -> None:
        self.transport, mode = way
        ended = asyncio.Event()
        if self.transport == "stdio":
            transport = over_pipes(self._server, self._around, self.traces, ended.set)
        else:
            transport = over_http(self._server, self._around, self.traces, sse=self.transport == "sse")
        client = Client(
            transport,
            mode=mode,
            client_info=types.Implementation(name="Deskhand", version=version("deskhand")),
            message_handler=self._hear,
            validate_tool_results=False,
            cache=None,
        )
        with anyio.fail_after(deadline - anyio.current_time()) as starting:
            async with client, anyio.create_task_group() as group:
                starting.deadline += _LISTING_SECONDS
                await self.list_extras(client)
                await self.list_tools(client)
                starting.deadline = math.inf
                group.start_soon(self._follow, client)
                group.start_soon(self._subscribe, client)
                self.client = client
                self._settled.set()
                await ended.wait()
                await asyncio.sleep(_QUIET_SECONDS)  # Its last answer may still be in the pipe.
                self._scope.cancel()

    async def _hear(self, message: IncomingMessage) -> None:
        self._announces |= isinstance(message, types.ToolListChangedNotification)
        if isinstance(message, _CHANGES):
            self._changed.set()

    async def _subscribe(self, client: Client) -> None:
        """Since the protocol of 2026, changes are told only to a client that asks. An older server refuses."""
        with suppress(Exception):
            async with client.listen(
                tools_list_changed=True, prompts_list_changed=True, resources_list_changed=True
            ) as changes:
                async for _ in changes:
                    self._changed.set()

    async def _follow(self, client: Client) -> None:
        while await self._changed.wait():
            await asyncio.sleep(_QUIET_SECONDS)
            with suppress(Exception):
                async with asyncio.timeout(2 * _LISTING_SECONDS):
                    self._changed.clear()
                    await self.list_extras(client)
                    await self.list_tools(client)


async def _or_nothing(
    fetch: Callable[[Client], Awaitable[tuple[_Item, ...]]], client: Client | None
) -> tuple[_Item, ...]:
    with suppress(MCPError, ValidationError, TimeoutError):
        return await asyncio.wait_for(fetch(client), _LISTING_SECONDS) if client else ()
    return ()
