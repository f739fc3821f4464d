"""Runs llama.cpp for `local:` in a child process, on loopback and behind a key of its own.

A model that crashes or runs out of memory takes only the child with it, and the next request starts another.
The child ends when its input closes, so it cannot outlive this process, however that ends.
"""

import asyncio
import json
import secrets
import sys
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.models.builtin import WINDOW, model_file
from deskhand.models.profiles import Target
from deskhand.models.providers import BUILT_IN, Endpoint
from deskhand.settings.home import Home


@dataclass(frozen=True)
class _Running:
    process: asyncio.subprocess.Process
    endpoint: Endpoint
    options: dict[str, int | None]


class BuiltInServer:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._running: dict[Path, _Running] = {}
        self._starting = asyncio.Lock()

    async def serve(self, target: Target) -> Endpoint:
        file = model_file(target.name, self._home)
        options = {"window": target.overrides.window or WINDOW, "threads": target.overrides.threads}
        async with self._starting:
            running = self._running.get(file)
            if running and running.process.returncode is None and running.options == options:
                return running.endpoint
            if running:
                await _stop(running.process)
            self._running[file] = await self._start(file, options)
            return self._running[file].endpoint

    async def close(self) -> None:
        while self._running:
            await _stop(self._running.popitem()[1].process)

    async def _start(self, file: Path, options: dict[str, int | None]) -> _Running:
        self._home.create()
        log = self._home.root / "local-model.log"
        key = secrets.token_urlsafe()
        with log.open("wb") as errors:
            pipe = asyncio.subprocess.PIPE
            # -P: the working folder is the user's, and a Python file in it must not be imported.
            command = (sys.executable, "-P", "-m", "deskhand.models.llama_process")
            process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=errors)
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(json.dumps({"file": str(file), "key": key, **options}).encode() + b"\n")
            address = (await process.stdout.readline()).decode().strip()
            if not address:
                raise DeskhandError(
                    f"{file.name} could not be loaded. Check that it is a whole GGUF file and that memory is free; "
                    f"{log} has the details."
                )
        except BaseException:
            await _stop(process)
            raise
        return _Running(process, Endpoint(BUILT_IN, "chat", f"{address}/v1", key), options)


async def _stop(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        process.kill()
    await process.communicate()
