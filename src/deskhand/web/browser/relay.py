"""A SOCKS 5 server on loopback, through which a tab makes every connection.

Scripts, frames, workers, sockets and redirects all pass here, which no hook in the browser can promise. The relay
looks each name up itself, refuses a private address that the user has not allowed, and connects to what it judged.
A page on this machine may be a file that the model wrote, so it is kept from public hosts in the same way.
"""

import asyncio
from contextlib import suppress
from ipaddress import ip_address

from deskhand.core.errors import DeskhandError
from deskhand.net.pinning import Resolver, Route, route_to
from deskhand.settings.models import NetworkSettings
from deskhand.web.addresses import names_this_machine

Endpoint = tuple[str, int]
_Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_NO_PASSWORD = b"\x05\x00"
_CONNECTED, _REFUSED = (b"\x05%c\x00\x01\x00\x00\x00\x00\x00\x00" % code for code in (0, 2))
_ADDRESS_BYTES = {1: 4, 4: 16}


class Relay:
    def __init__(self, network: NetworkSettings, resolve: Resolver) -> None:
        self._network = network
        self._resolve = resolve
        self._serving: dict[asyncio.Task[None], Endpoint | None] = {}
        self.allowed: set[Endpoint] = set()
        """The private ones that may be reached."""
        self.lent: set[str] = set()
        """The public hosts that may be reached while one of those is on this machine."""
        self.refused: set[Endpoint] = set()
        self.failures: dict[Endpoint, str] = {}

    async def start(self) -> str:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def route(self, endpoint: Endpoint) -> Route:
        host, port = endpoint
        return await route_to("http" if port == 80 else "https", host, self._network, self._resolve)

    @property
    def sealed(self) -> bool:
        return any(names_this_machine(host) for host, _ in self.allowed)

    def revoke(self, *, public: bool = False) -> None:
        """Connections that are kept open end too."""
        for work, endpoint in self._serving.items():
            if public or endpoint in self.allowed:
                work.cancel()
        self.allowed = set()

    async def close(self) -> None:
        self._server.close()
        for work in self._serving:
            work.cancel()
        await asyncio.gather(*self._serving, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        work = asyncio.create_task(self._serve(reader, writer))
        self._serving[work] = None
        work.add_done_callback(self._serving.pop)
        work.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError):
            endpoint = await _handshake(reader, writer)
            work = asyncio.current_task()
            assert work is not None
            self._serving[work] = endpoint
            streams = await self._connect(endpoint)
            writer.write(_CONNECTED if streams else _REFUSED)
            if streams:
                try:
                    await asyncio.gather(_pipe(reader, streams[1]), _pipe(streams[0], writer))
                finally:
                    streams[1].close()

    async def _connect(self, endpoint: Endpoint) -> _Streams | None:
        host, port = endpoint
        self.failures.pop(endpoint, None)
        if self.sealed and endpoint not in self.allowed and host not in self.lent:
            self.refused.add(endpoint)  # Before the lookup, which would tell somebody the name.
            return None
        try:
            route = await self.route(endpoint)
            if route.private and endpoint not in self.allowed:
                self.refused.add(endpoint)
                return None
            if route.proxy:
                return await _through(route.proxy, endpoint, self._network.connect_seconds)
            for ip in route.ips:
                with suppress(OSError):
                    return await asyncio.wait_for(asyncio.open_connection(ip, port), self._network.connect_seconds)
            raise DeskhandError(f"Could not connect to {host}:{port}. Check the address and the network.")
        except DeskhandError as error:
            self.failures[endpoint] = str(error)
            return None


async def _handshake(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Endpoint:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_PASSWORD)
    version, command, _, kind = await reader.readexactly(4)
    if (version, command) != (5, 1):
        raise ValueError("only SOCKS 5 connections are relayed")
    if kind in _ADDRESS_BYTES:
        host = str(ip_address(await reader.readexactly(_ADDRESS_BYTES[kind])))
    else:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    return host, int.from_bytes(await reader.readexactly(2))


async def _through(proxy: str, endpoint: Endpoint, seconds: float) -> _Streams:
    from python_socks import ProxyError
    from python_socks.async_.asyncio import Proxy

    try:
        upstream = Proxy.from_url(proxy.replace("socks5h:", "socks5:", 1), rdns=True)
        return await asyncio.open_connection(sock=await upstream.connect(*endpoint, timeout=seconds))
    except ValueError:
        raise DeskhandError("The browser needs a proxy of the form http://HOST:PORT or socks5://HOST:PORT.") from None
    except (OSError, ProxyError) as error:
        raise DeskhandError(f"The proxy did not connect to {endpoint[0]}: {error}. Check its settings.") from None


async def _pipe(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(1 << 16):
            sink.write(data)
            await sink.drain()
    sink.close()
