"""Decides whether an address is reached directly or through a proxy. This machine is always reached directly."""

import ipaddress
from urllib.parse import urlsplit

from deskhand.core.errors import DeskhandError

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
    return address.is_loopback or address.is_unspecified


def is_web_address(url: str, schemes: tuple[str, ...] = ("http", "https")) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0 and " " not in url
    except ValueError:
        return False


def proxy_for(scheme: str, host: str, chosen: str | None) -> str | None:
    """`chosen` is the user's setting. Without one, the environment decides, and then the operating system."""
    from urllib.request import getproxies, proxy_bypass

    if is_loopback(host) or chosen == "":
        return None
    system = getproxies()
    proxy = chosen or system.get(scheme) or system.get("all")
    if not proxy or proxy_bypass(host):
        return None
    # Desktop proxy settings write SOCKS 5 as plain "socks", and people leave out "http://".
    proxy = proxy.strip().replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy.strip()}"
    if not is_web_address(proxy, _PROXY_SCHEMES):
        source = "network.proxy in config.toml" if chosen else f"{scheme.upper()}_PROXY or ALL_PROXY"
        without_password = proxy.rpartition("@")[2]
        raise DeskhandError(
            f"The proxy {without_password} cannot be used. Set {source} to http://HOST:PORT or socks5://HOST:PORT."
        )
    return proxy
