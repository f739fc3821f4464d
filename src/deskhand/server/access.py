"""Who may use the server: whoever has this launch's token, or a browser that traded a one-time link for the cookie."""

import hmac
import ipaddress
import secrets
from collections import deque
from collections.abc import Collection
from hashlib import sha256
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import Response

_UNUSED_LINKS = 16


class Access:
    def __init__(self, token: str | None = None, *, remote_names: Collection[str] = ()) -> None:
        """With `remote_names`, requests may be addressed to those names and to any IP address."""
        self.token = token or secrets.token_urlsafe(32)
        # Cookies are not kept apart by port, so another local server sees ours. It must not learn the token from it.
        self._cookie = hmac.new(self.token.encode(), b"cookie", sha256).hexdigest()
        self._remote_names = {name.lower() for name in remote_names}
        self._codes: deque[str] = deque(maxlen=_UNUSED_LINKS)

    def new_link(self) -> str:
        """A path that signs one browser in, once."""
        self._codes.append(code := secrets.token_urlsafe(24))
        return f"/enter?code={code}"

    def redeem(self, code: str) -> bool:
        found = next((known for known in self._codes if _same(known, code)), None)
        if found:
            self._codes.remove(found)
        return found is not None

    def sign_in(self, request: HTTPConnection, response: Response) -> None:
        secure = request.url.scheme == "https"
        response.set_cookie(_cookie_name(request), self._cookie, httponly=True, samesite="strict", secure=secure)

    def is_foreign(self, request: HTTPConnection) -> bool:
        """Whether it is addressed to another name, as after DNS rebinding, or was sent by another site's page."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        return not self._is_our_name(host) or origin not in (None, f"http://{host}", f"https://{host}")

    def admits(self, request: HTTPConnection) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else request.headers.get("x-openworker-token", "")
        # To a browser, a page on another local port is the same site, and its image tags would carry the cookie.
        own_page = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        cookie = request.cookies.get(_cookie_name(request), "") if own_page else ""
        return _same(token, self.token) or _same(cookie, self._cookie)

    def _is_our_name(self, host: str) -> bool:
        try:
            address = urlsplit(f"//{host}")
            name, _ = address.hostname or "", address.port
            if address.netloc != host or "@" in host:
                return False
            if is_this_machine(name) or name in self._remote_names:
                return True
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return bool(self._remote_names)


def is_this_machine(host: str) -> bool:
    """Not 0.0.0.0: a server that listens there can be reached from anywhere."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _cookie_name(request: HTTPConnection) -> str:
    return f"deskhand-{request.url.port or 0}"


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))
