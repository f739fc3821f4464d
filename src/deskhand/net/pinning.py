"""Finds where a name leads, and connects to exactly there, so that a second answer from DNS cannot differ."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from deskhand.core.errors import DeskhandError
from deskhand.net.http import async_client
from deskhand.net.routes import proxy_for
from deskhand.settings.models import NetworkSettings

_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_NAT64 = ip_network("64:ff9b::/96")
_STAND_INS = ip_network("198.18.0.0/15")
"""VPN and proxy programs answer every public name with one of these, and route it themselves."""


@dataclass(frozen=True)
class Address:
    ip: str
    private: bool


Resolver = Callable[[str], Awaitable[Sequence[Address]]]
"""Gives nothing for a name that does not exist."""


@dataclass(frozen=True)
class Route:
    ips: tuple[str, ...]
    private: bool
    proxy: str | None
    """A proxy is given the name, since it may know names that this machine does not."""


async def system_resolver(host: str) -> list[Address]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        return []
    return [classified(ip) for ip in dict.fromkeys(str(each[4][0]) for each in found)]


def classified(ip: str) -> Address:
    address = ip_address(ip)
    return Address(ip, _is_private(address) and address not in _STAND_INS)


def looks_private(host: str) -> bool:
    """From its spelling alone: even a lookup would tell somebody the name."""
    try:
        return _is_private(ip_address(host))
    except ValueError:
        name = host.lower().rstrip(".")
        return "." not in name or name.endswith(_LOCAL_SUFFIXES)


async def route_to(scheme: str, host: str, network: NetworkSettings, resolve: Resolver) -> Route:
    addresses, proxy = await resolve(host), proxy_for(scheme, host, network.proxy)
    if not addresses and not proxy:
        raise DeskhandError(f"The name {host} was not found. Check its spelling, and the network.")
    private = looks_private(host) or any(address.private for address in addresses)
    return Route(tuple(address.ip for address in addresses), private, proxy)


def client_for(route: Route, network: NetworkSettings) -> httpx2.AsyncClient:
    """For one host only: pinned connections are pooled by address, whichever name their certificate had."""
    return async_client(network.model_copy(update={"proxy": route.proxy or ""}), read_seconds=None)


async def send_pinned(client: httpx2.AsyncClient, request: httpx2.Request, route: Route) -> httpx2.Response:
    """Streams the answer. The Host header and the certificate check keep the name."""
    extensions = {"timeout": client.timeout.as_dict(), "sni_hostname": request.url.raw_host.decode()}
    urls = [request.url] if route.proxy else [request.url.copy_with(host=ip) for ip in route.ips]
    for url in urls:
        try:
            pinned = httpx2.Request(request.method, url, headers=request.headers, extensions=extensions)
            response = await client.send(pinned, stream=True)
            break
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            if url is urls[-1]:
                raise
    response.request = request
    return response


def _is_private(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return _is_private(inner)
        if address.is_site_local:
            return True
    return not address.is_global or address.is_multicast or address.is_reserved
