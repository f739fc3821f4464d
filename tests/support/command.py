"""The `deskhand` command as a real process, with no terminal."""

import json
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-m", "deskhand"]


class Command:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, code=0, stdin=""):
        done = subprocess.run(
            [*PROGRAM, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments, code=1, stdin=""):
        [line] = self(*arguments, code=code, stdin=stdin).stderr.splitlines()
        return line

    def start(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*PROGRAM, *map(str, arguments)], cwd=self.folder, encoding="utf-8", **pipes)


@pytest.fixture
def deskhand(workspace):
    return Command(workspace)
