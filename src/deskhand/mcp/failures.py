"""Says in one line why a server could not be used."""

from urllib.parse import urlsplit

import httpx2
from mcp.client.oauth import AuthorizationRequiredError, OAuthError, PreRegistrationRequiredError
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from pydantic import ValidationError

from deskhand.core.errors import DeskhandError, explain
from deskhand.mcp.server import Server
from deskhand.mcp.transports import Traces
from deskhand.net.http import causes, explain_connection
from deskhand.vault.secrets import Vault

_SHOWN_CHARACTERS = 600


def innermost(error: BaseException) -> BaseException:
    """The SDK's task groups wrap whatever goes wrong."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def never_arrived(error: BaseException) -> bool:
    """Whether the server certainly did not act on the request."""
    unsent = httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError | OAuthError | DeskhandError
    return any(isinstance(cause, unsent) for cause in causes(error))


def reason(error: BaseException, server: Server, traces: Traces, vault: Vault) -> str:
    network = next((cause for cause in causes(error) if isinstance(cause, httpx2.TransportError)), None)
    match error:
        case AuthorizationRequiredError():
            return f"It wants you to sign in. Do so in Settings, or with `deskhand mcp sign-in {server.name}`."
        case PreRegistrationRequiredError():
            return (
                f'It takes only clients that are registered with {error.issuer}. Register one, and put its "clientId", '
                '"issuer" and "redirectUri" under "oauth" in the server\'s entry.'
            )
        case _ if ours := next((cause for cause in causes(error) if isinstance(cause, DeskhandError)), None):
            return str(ours)
        case _ if network:
            return explain_connection(error, urlsplit(server.definition.url).hostname or server.name)
        case OAuthError():
            return f"Signing in failed: {str(error).rstrip('.')}."
        case ConnectionClosedError():
            return f"It {'closed the connection' if server.definition.url else 'exited'}.{last_words(traces, vault)}"
        case _ if traces.status and traces.status >= 300:
            advice = {401: "its key", 403: "its key", 404: "its address", 405: "its address"}.get(traces.status)
            return f"It answered with HTTP {traces.status}. {f'Check {advice}.' if advice else f'({error})'}"
        case MCPError():
            return f"It answered: {error.error.message}"
        case ValidationError():
            problem = error.errors()[0]
            return f"Its answer is not valid MCP: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        case Exception():
            return explain(error)
        case _:
            return "It was stopped."


def last_words(traces: Traces, vault: Vault) -> str:
    # Redacted before it is cut, or half a secret could stay.
    said = " ".join(vault.redact(traces.stderr.decode(errors="replace")).split())
    return f" Its last output: {said[-_SHOWN_CHARACTERS:]}" if said else ""
