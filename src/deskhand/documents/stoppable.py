"""Give one piece of heavy work a worker of its own, so that stopping it disturbs no other."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from deskhand.documents.worker import Workers

T = TypeVar("T")

MEGABYTES = 4096


def run_stoppable(work: Callable[[], T], stopping: threading.Event | None, seconds: float = 120) -> T:
    """`work` is a module-level function, or a partial of one. Raises WorkerError at a limit, or on `stopping`."""
    workers = Workers(seconds=seconds, megabytes=MEGABYTES)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(workers.run, work)
        try:
            while wait([running], timeout=0.05).not_done:
                if stopping is not None and stopping.is_set():
                    workers.close()
            return running.result()
        finally:
            workers.close()
