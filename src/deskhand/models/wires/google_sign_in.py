"""Google Cloud credentials for Vertex AI, renewed through our own HTTP client so that its settings apply."""

import asyncio
from dataclasses import dataclass
from typing import Any

from deskhand.net.http import blocking_client
from deskhand.settings.models import NetworkSettings

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


@dataclass(frozen=True)
class _Answer:
    status: int
    headers: Any
    data: bytes


class GoogleSignIn:
    def __init__(self, token: str, network: NetworkSettings) -> None:
        self._token = token
        self._network = network
        self._lock = asyncio.Lock()
        self.credentials: Any = None

    async def renew(self) -> None:
        async with self._lock:
            if self.credentials is None or not self.credentials.valid:
                await asyncio.to_thread(self._renew)

    def _renew(self) -> None:
        import google.auth
        from google.oauth2.credentials import Credentials

        if self._token:
            self.credentials = Credentials(self._token)  # type: ignore[no-untyped-call]
            return
        self.credentials = self.credentials or google.auth.default(scopes=_SCOPES)[0]
        self.credentials.refresh(self._request)

    def _request(self, url: str, method: str = "GET", body: Any = None, headers: Any = None, **_: object) -> _Answer:
        with blocking_client(self._network) as http:
            response = http.request(method, url, content=body, headers=headers)
        return _Answer(response.status_code, response.headers, response.content)
