"""A small web on loopback. Names are answered by a fake resolver, and every one of them leads to our own server.

    web.pages["news.example/a"] = page("<p>Hello</p>")       # Served at web.url("news.example/a").

A name under `.example` counts as public, and one under `corp.test` as private. No other name exists.
"""

import pytest

from deskhand.net.pinning import Address
from tests.support.loopback import Http, Loopback


def page(body, head="<title>Page</title>", **headers):
    return Http(
        200, f"<!doctype html><head>{head}</head>{body}", {"content-type": "text/html; charset=utf-8"} | headers
    )


def text(body):
    return Http(200, body, {"content-type": "text/plain; charset=utf-8"})


def redirect(to, **headers):
    return Http(302, "", {"location": to} | headers)


class FakeWeb(Loopback):
    def __init__(self, tls=None):
        super().__init__(tls=tls)
        self.pages = {}
        self.lookups = []

    def url(self, place):
        host, _, path = place.partition("/")
        return f"{self.origin.split(':')[0]}://{host}:{self.port}/{path}"

    async def resolve(self, host):
        self.lookups.append(host)
        private = host.endswith("corp.test") or host in ("localhost", "127.0.0.1")
        return [Address("127.0.0.1", private)] if private or host.endswith(".example") else []

    @property
    def visited(self):
        return [place for each in self.received if not (place := _place(each)).endswith("favicon.ico")]

    def answer(self, received):
        found = self.pages.get(_place(received).partition("?")[0], Http(404))
        return found(received) if callable(found) else found


def _place(received):
    return received.headers["host"].partition(":")[0] + received.path


@pytest.fixture
def web(desk):
    desk.configure('[network]\nproxy = ""\n')
    with FakeWeb() as server:
        desk.app.web.resolver = server.resolve
        yield server
