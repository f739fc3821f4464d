"""Web addresses as a model gives them, and the rule for each step of the way to one."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx2

from deskhand.core.effects import Effect, Fetch
from deskhand.core.errors import DeskhandError
from deskhand.net.pinning import looks_private
from deskhand.net.routes import is_loopback

MAX_REDIRECTS = 10
_MAX_LENGTH = 8000
_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(rb"[\w.:-]+")
# Parsers disagree on which host is meant by an address with any of these, so policy might judge another one.
_DOUBTFUL = re.compile(r"^[^/]*//[^/?#]*[\\@%\s]|[\x00-\x1f\x7f]")

Require = Callable[[Effect], Awaitable[None]]


@dataclass(frozen=True)
class Url:
    text: str
    """As it was given, which is how policy knows it."""
    parsed: httpx2.URL

    @classmethod
    def of(cls, text: str) -> "Url":
        text = text.strip()
        if not re.match(r"[a-z][a-z0-9+.-]*:(?!\d)", text, re.IGNORECASE):
            text = f"https://{text}"
        try:
            parsed = httpx2.URL(text)
            sound = parsed.scheme in _PORTS and _HOST.fullmatch(parsed.raw_host) and 0 <= (parsed.port or 0) < 65536
        except (httpx2.InvalidURL, ValueError):
            sound = False
        if not sound or _DOUBTFUL.search(text) or len(text) > _MAX_LENGTH:
            raise DeskhandError(f"{text[:200]} is not a plain web address. Give https://HOST/PATH, with no password.")
        return cls(text, parsed)

    @property
    def host(self) -> str:
        """In ASCII."""
        return self.parsed.raw_host.decode()

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.parsed.port or _PORTS[self.parsed.scheme]

    @property
    def site(self) -> str:
        """The same with and without TLS or "www."."""
        return self.parsed.netloc.decode().removeprefix("www.")

    @property
    def on_this_machine(self) -> bool:
        return names_this_machine(self.host)

    def fetch(self) -> Fetch:
        """What can be judged before the name is looked up."""
        return Fetch(url=self.text, private=looks_private(self.host))

    def private_fetch(self) -> Fetch:
        return Fetch(url=self.text, private=True)


def names_this_machine(host: str) -> bool:
    return is_loopback(host) or host.rstrip(".").endswith(".localhost")
