"""Call tools as the runtime does, in real folders. In a test module: `from tests.support.tools import bench`."""

import asyncio
import atexit
import inspect
import json
import threading
from dataclasses import replace

import pytest

from deskhand.core.changes import Folder
from deskhand.core.results import Result, Seen, ShellState
from deskhand.documents.reading import Reader
from deskhand.documents.worker import Workers
from deskhand.sandbox.shell import Shell
from deskhand.settings.home import Home
from deskhand.settings.schema import UndoLimits
from deskhand.settings.shell import ShellSettings
from deskhand.tools.context import ToolContext
from deskhand.workspace.effects import effects_of
from deskhand.workspace.folders import Folders
from deskhand.workspace.undo import UndoStore

WORKERS = Workers()
"""Shared by all tests, since starting a worker costs more than most of them."""
atexit.register(WORKERS.close)


class Bench:
    """One task with the workspace `work`, in which everything is approved."""

    def __init__(self, root):
        self.work = root.resolve() / "work"
        self.state = root.resolve() / "state"
        self.work.mkdir(parents=True, exist_ok=True)
        self.folders = Folders([Folder(path=self.work)], self.state / "tasks" / "task", self.state)
        self.undo = UndoStore(self.state / "undo", UndoLimits())
        self.reader = Reader(self.state / "cache", WORKERS)
        self.model_sees = False
        self.stopping = threading.Event()
        self.seen = {}
        self.shell = Shell(ShellSettings(), Home(self.state))
        self.shell_state = ShellState()
        self.shown = []
        self.required = []

    def grant(self, path, *, writable=True):
        path.mkdir(parents=True, exist_ok=True)
        granted = [*self.folders.granted, Folder(path=path, writable=writable)]
        self.folders = Folders(granted, self.state / "tasks" / "task", self.state)
        return path

    def context(self):
        async def require(effect):
            self.required.append(effect)

        return ToolContext(
            task="task",
            call="call00001",
            folders=self.folders,
            undo=self.undo,
            reader=self.reader,
            workers=replace(WORKERS, stopping=self.stopping),
            model_sees=lambda: self.model_sees,
            seen=self.seen,
            stopping=self.stopping,
            show=self.shown.append,
            require=require,
            shell=self.shell,
            load_tools=None,
            is_given=None,
            shell_state=self.shell_state,
        )

    def propose(self, tool, /, **arguments):
        """Run the tool, and apply nothing."""
        returned = tool.function(self.context(), **dict(tool.parse(json.dumps(arguments))))
        return asyncio.run(returned) if inspect.iscoroutine(returned) else returned

    def accept(self, result):
        if result.changes:
            effects_of(result.changes, self.folders, self.undo)
            (self.undo.record if result.applied else self.undo.apply)(result.changes)
        for fact in result.facts:
            if isinstance(fact, Seen):
                self.seen[fact.path] = fact.version
            elif isinstance(fact, ShellState):
                self.shell_state = fact
        return result

    def call(self, tool, /, **arguments):
        """Run the tool, and apply its changes."""
        returned = self.propose(tool, **arguments)
        return self.accept(returned) if isinstance(returned, Result) else returned

    def preview(self, result):
        return self.undo.preview(result.changes, self.folders)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
