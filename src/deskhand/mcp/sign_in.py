"""OAuth for one server. The SDK runs the flow; its tokens, their expiry and the endpoints are kept in the vault.

A task never opens a browser: only `Account.sign_in` does, at the user's word.
"""

import json
import time
from collections.abc import Awaitable, Callable

from filelock import FileLock
from mcp.client.oauth import (
    Challenge,
    OAuthApp,
    RegisteredClient,
    ServerSettings,
    StoredTokens,
    StoreKey,
    authorize_in_browser,
)

from deskhand.mcp.server import Server
from deskhand.mcp.surroundings import Surroundings
from deskhand.net.http import async_client


class Account:
    def __init__(self, server: Server, around: Surroundings) -> None:
        def expand(text: str | None) -> str | None:
            return text and server.expand(text, around.vault)

        oauth, url = server.definition.oauth, server.expand(server.definition.url, around.vault)
        issuer, client = expand(oauth.issuer), expand(oauth.client_id)
        registered = None
        if issuer and client:
            registered = RegisteredClient(issuer=issuer, client_id=client, client_secret=expand(oauth.client_secret))
        settings = ServerSettings(
            client=registered,
            issuer=None if registered else issuer,
            scopes=oauth.scopes,
            redirect_uri=oauth.redirect_uri,
            allow_fixed_redirect_uri=bool(oauth.redirect_uri),
        )
        app = OAuthApp(
            "Deskhand",
            store=_VaultStore(around),
            server_settings={url: settings},
            http_client_factory=lambda: async_client(around.settings().network),
        )
        self.auth = app.auth(url, user_id="local", account=server.key)

    async def sign_in(self, challenge: Challenge | None, open_url: Callable[[str], Awaitable[object]]) -> None:
        await authorize_in_browser(self.auth, challenge, open_url=open_url)

    async def sign_out(self) -> None:
        await self.auth.delete_tokens()


class _VaultStore:
    """Shared by all processes, so that a refresh token which works once is spent once."""

    def __init__(self, around: Surroundings) -> None:
        self._vault = around.vault
        self._lock = around.home.locks / "mcp-tokens"

    async def get(self, key: StoreKey, /) -> str | None:
        return self._read(key)

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        with FileLock(self._lock):
            if self._read(key) != expected:
                return False
            self._vault.save(_name(key), value and json.dumps([value, ttl and time.time() + ttl]))
            self._hide(key, value)
            return True

    def _read(self, key: StoreKey) -> str | None:
        self._vault.refresh()
        value: str | None
        value, expires = json.loads(self._vault.get(_name(key)) or "[null, null]")
        self._hide(key, value)
        return None if expires and expires < time.time() else value

    def _hide(self, key: StoreKey, value: str | None) -> None:
        if value and key.kind == "tokens" and (tokens := StoredTokens.model_validate_json(value).tokens):
            self._vault.hide(tokens.access_token, tokens.refresh_token or "")


def _name(key: StoreKey) -> str:
    """No `${NAME}` can spell it."""
    return f"mcp-oauth:{key}"
