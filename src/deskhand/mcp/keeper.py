"""Stands between Deskhand and a server, and ends the server's whole process group when either of them is gone.

Run as `keeper.py PARENT FD PROGRAM ARGUMENT...`, as the leader of a new group. The program gets our standard input as
descriptor FD. If that is not 0, its own standard input is a pipe that stays open for as long as we live.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

_LOOK_SECONDS = 0.25
_GRACE_SECONDS = 1


def main() -> None:
    parent, descriptor, arguments = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    # A handler, because an ignored signal would stay ignored in the server.
    signal.signal(signal.SIGTERM, lambda number, frame: None)
    if descriptor:
        os.dup2(0, descriptor)
    try:
        server = subprocess.Popen(arguments, stdin=subprocess.PIPE if descriptor else None, close_fds=False)
    except OSError as error:
        sys.exit(f"{arguments[0]}: {error.strerror}")
    try:
        for held in {0, 1, descriptor}:
            os.close(held)
        while server.poll() is None and os.getppid() == parent:
            with suppress(subprocess.TimeoutExpired):
                server.wait(_LOOK_SECONDS)
        if server.returncode:
            print(f"[exit status {server.returncode}]", file=sys.stderr, flush=True)
        os.killpg(os.getpid(), signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            server.wait(_GRACE_SECONDS)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
