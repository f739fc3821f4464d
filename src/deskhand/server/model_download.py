"""The download of the built-in model, which goes on when the window that began it closes."""

import asyncio

from deskhand.app import App
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Value


class DownloadState(Value):
    running: bool = False
    received: int = 0
    total: int = 0
    problem: str | None = None


class ModelDownload:
    def __init__(self, app: App) -> None:
        self.state = DownloadState()
        self._app = app
        self._work: asyncio.Task[None] | None = None

    def start(self) -> None:
        if not self.state.running:
            self.state = DownloadState(running=True)
            self._work = asyncio.create_task(self._download())

    async def cancel(self) -> None:
        if self._work:
            self._work.cancel()
            await asyncio.wait([self._work])
        self.state = DownloadState()

    async def _download(self) -> None:
        problem = None
        try:
            await self._app.models.catalog.download_built_in(self._progress)
        except DeskhandError as error:
            problem = str(error)
        finally:
            self.state = DownloadState(problem=problem)

    def _progress(self, received: int, total: int) -> None:
        self.state = DownloadState(running=True, received=received, total=total)
