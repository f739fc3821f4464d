"""MCP servers for tests: entries for `mcp.json`, and servers on loopback that are built with the SDK."""

import json
import secrets
import socket
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from deskhand.settings.home import Home
from tests.support.machine import ROOT, missing, program

STAND_IN = Path(__file__).with_name("mcp_stand_in.py")


def stand_in(**options):
    return {"command": sys.executable, "args": ["-I", "-S", str(STAND_IN), json.dumps(options, default=str)]}


def reference(name, *arguments):
    script = ROOT / f".cache/mcp-servers/node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
    if not script.exists():
        missing("the reference MCP servers are not installed: run .ci/mcp-servers")
    program("node")
    return {"command": "node", "args": [str(script), *map(str, arguments)]}


def define(file=None, /, **servers):
    """In the user's own file, unless another is named."""
    file = file or Home.locate().root / "mcp.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"mcpServers": servers}))


def ledger(**options):
    from mcp.server.mcpserver import Context, MCPServer

    server = MCPServer("ledger", log_level="CRITICAL", **options)

    @server.tool()
    def balance(account: str, ctx: Context) -> str:
        """Give an account's balance."""
        return f"{account}: 120, asked with {ctx.request_context.request.headers.get('authorization')}"

    return server


@contextmanager
def serving(make_app, port=0, tls=None):
    """`make_app` is given the origin, which is also what is yielded."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        origin = f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(make_app(origin), log_config=None, timeout_graceful_shutdown=0.1, ws="none")
        config.load()
        config.ssl = tls
        server = uvicorn.Server(config)
        # Its signal handling would end the event streams of every later server in this process.
        from sse_starlette.sse import AppStatus

        AppStatus.disable_automatic_graceful_drain()
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        try:
            yield origin
        finally:
            server.should_exit = True
            thread.join(10)


class Issuer:
    """An authorization server whose user always agrees. A refresh token works once. Tokens are at /oauth/v2/token."""

    def __init__(self):
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.sign_ins = self.refreshes = 0
        self.lifetime = 3600

    def app(self, origin):
        from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
        from starlette.responses import JSONResponse, Response

        settings = AuthSettings(
            issuer_url=origin,
            resource_server_url=f"{origin}/mcp",
            validate_token_resource=True,
            client_registration_options=ClientRegistrationOptions(enabled=True),
            revocation_options=RevocationOptions(enabled=True),
        )
        inner = ledger(auth_server_provider=self, auth=settings).streamable_http_app()
        metadata = {
            "issuer": origin,
            "authorization_endpoint": f"{origin}/authorize",
            "token_endpoint": f"{origin}/oauth/v2/token",
            "registration_endpoint": f"{origin}/register",
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "token_endpoint_auth_methods_supported": ["none", "client_secret_post"],
            "code_challenge_methods_supported": ["S256"],
        }
        own = {"/.well-known/oauth-authorization-server": JSONResponse(metadata), "/token": Response(status_code=404)}

        async def app(scope, receive, send):
            moved = {"path": "/token"} if scope.get("path") == "/oauth/v2/token" else {}
            await own.get(scope.get("path"), inner)(scope | moved, receive, send)

        return app

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        from mcp.server.auth.provider import AuthorizationCode, construct_redirect_uri

        self.sign_ins += 1
        code, given = secrets.token_hex(16), dict(params) | {"scopes": []}
        self.codes[code] = AuthorizationCode(
            code=code, client_id=client.client_id, expires_at=time.time() + 60, **given
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, authorization_code):
        return self.codes.pop(authorization_code, None)

    async def exchange_authorization_code(self, client, authorization_code):
        return self._issue(client, authorization_code.resource)

    async def load_refresh_token(self, client, refresh_token):
        return self.refresh.pop(refresh_token, None)

    async def exchange_refresh_token(self, client, refresh_token, scopes):
        self.refreshes += 1
        return self._issue(client, refresh_token.resource)

    async def load_access_token(self, token):
        return self.access.get(token)

    def _issue(self, client, resource):
        from mcp.server.auth.provider import AccessToken, RefreshToken
        from mcp.shared.auth import OAuthToken

        access, refresh = secrets.token_hex(16), secrets.token_hex(16)
        holder = {"client_id": client.client_id, "scopes": [], "resource": resource}
        self.access[access] = AccessToken(token=access, expires_at=int(time.time()) + self.lifetime, **holder)
        self.refresh[refresh] = RefreshToken(token=refresh, **holder)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=self.lifetime)
