"""What staging costs: `python benchmarks/shell.py`. It needs bubblewrap 0.11 on PATH.

The cases take turns, so that a busy machine slows all alike. Each figure is a median.
"""

import asyncio
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from deskhand.core.changes import Folder
from deskhand.core.effects import Effect
from deskhand.core.results import ShellState
from deskhand.sandbox.command import Command
from deskhand.sandbox.executor import Access
from deskhand.sandbox.machine import Machine
from deskhand.sandbox.shell import Shell
from deskhand.sandbox.workbench import Workbench
from deskhand.settings.home import Home
from deskhand.settings.schema import UndoLimits
from deskhand.settings.shell import ShellSettings
from deskhand.workspace.folders import Folders
from deskhand.workspace.undo import UndoStore

ROUNDS = 100


async def allow(effect: Effect) -> None:
    pass


def true_in(folder: Path, files: int, home: Home) -> Command:
    for number in range(files):
        (inner := folder / str(number // 1000)).mkdir(parents=True, exist_ok=True)
        (inner / str(number)).touch()
    folders = Folders([Folder(path=folder)], home.task("task"), home.root)
    undo = UndoStore(home.undo, UndoLimits())
    return Command("true", "task", "call", folders, undo, ShellState(), allow, print, threading.Event())


def launch(arguments: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(arguments, check=True, start_new_session=True)
    return time.perf_counter() - started


async def measure(root: Path) -> dict[str, float]:
    home = Home(root / "state")
    shell, machine = Shell(ShellSettings(), home), Machine.examine(ShellSettings(), root / "benches")
    if (protection := shell.protection()).level != "staged":
        raise SystemExit(f"{protection.missing} {protection.advice}")
    small, large = true_in(root / "small", 10, home), true_in(root / "large", 100_000, home)

    async def bubblewrap(*, with_mounts: bool) -> float:
        bench = Workbench(machine.benches)
        program, *options = machine.executor.prepare(small.launch(machine, bench, Access.STAGED))
        options = options[: options.index("--")] if with_mounts else ["--unshare-all", "--ro-bind", "/", "/"]
        seconds = launch([program, *options, "bash", "-c", "true"])
        bench.remove()
        return seconds

    async def staged(command: Command) -> float:
        started = time.perf_counter()
        if (result := await shell.run(command)).failed:
            raise SystemExit(result.text)
        seconds = time.perf_counter() - started
        await shell.end_task(command.task)  # The layer is removed after the result is out, and not in the next case.
        return seconds

    cases: dict[str, Callable[[], Awaitable[float]]] = {
        "bubblewrap alone, one mount and no overlay": lambda: bubblewrap(with_mounts=False),
        "bubblewrap alone, the same mounts": lambda: bubblewrap(with_mounts=True),
        "staged, 10 files": lambda: staged(small),
        "staged, 100,000 files": lambda: staged(large),
    }
    rounds = [{name: await case() for name, case in cases.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(taken[name] for taken in rounds) for name in cases}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        medians = asyncio.run(measure(Path(scratch).resolve()))
    for case, median in medians.items():
        print(f"{case:44}{median * 1000:6.1f} ms{median / medians['bubblewrap alone, the same mounts']:6.2f}x")
