"""Kill a real process, or fail a system call, at every point where apply and revert touch the disk."""

import errno
import itertools
import os
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import pytest

from deskhand.core.errors import DeskhandError
from tests.support.tools import Bench
from tests.support.trees import plant, snapshot, texts

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

NEED_ROOM = {"rename", "replace", "mkdir", "symlink", "link", "sendfile"}
WRITES = NEED_ROOM | {"unlink", "rmdir", "write", "chmod"}
NOBODY = 65534


def at_call(number, names, action):
    calls = itertools.count()

    def profile(frame, event, function):
        if event == "c_call" and function.__name__ in names and next(calls) == number:
            sys.setprofile(None)
            action()

    sys.setprofile(profile)


def in_child(function):
    if (pid := os.fork()) == 0:
        try:
            function()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


@pytest.fixture(params=["one device", "two devices"])
def job(request, bench):
    work = plant(bench.work, {"a": "A", "b": "B", "c": "C", "e": "E", "d/x": "X", "d/s/y": "Y", "old/z": "Z"})
    far = request.getfixturevalue("other_device") if request.param == "two devices" else work
    draft = bench.undo.draft("task")
    draft.move(work / "d", far / "moved/d")
    if far == work:
        draft.write(work / "moved/d/x", b"edited")
        for source, destination in ("at", "ba", "tb", "ce"):
            draft.move(work / source, work / destination)
        draft.delete(work / "old")
        draft.link(work / "old", "./a")
    draft.write(work / "new", b"N")
    changes = draft.finish()

    def look():
        return snapshot(work), snapshot(far)

    states = {"revert": look()}
    bench.undo.apply(changes)
    states["apply"] = look()
    return changes, look, states


@pytest.mark.parametrize(("killed", "other"), [("apply", "revert"), ("revert", "apply")])
def test_a_killed_run_is_finished_or_taken_back_by_the_next(bench, job, killed, other):
    changes, look, states = job
    whole = {node[0] for state in states.values() for side in state for node in side.values()}
    for number in itertools.count():
        getattr(bench.undo, other)(changes)
        assert look() == states[other]

        def run(number=number):
            at_call(number, WRITES, lambda: os.kill(os.getpid(), signal.SIGKILL))
            getattr(bench.undo, killed)(changes)

        if (status := in_child(run)) == 0:
            break
        assert status == -signal.SIGKILL
        assert {node[0] for side in look() for name, node in side.items() if ".tmp" not in name} <= whole
        going_on = killed if number % 3 else other
        getattr(bench.undo, going_on)(changes)
        assert look() == states[going_on], number
    assert number > 15


@pytest.mark.parametrize(("failing", "other"), [("apply", "revert"), ("revert", "apply")])
def test_a_full_disk_at_any_point_changes_nothing(bench, job, failing, other):
    changes, look, states = job
    struck, messages = [], []

    def strike():
        struck.append(True)
        raise OSError(errno.ENOSPC, "No space left on device")

    for number in itertools.count():
        getattr(bench.undo, other)(changes)
        at_call(number, NEED_ROOM, strike)
        try:
            getattr(bench.undo, failing)(changes)
            expected = failing
        except DeskhandError as error:
            messages.append(str(error))
            expected = other
        finally:
            sys.setprofile(None)
        assert look() == states[expected], number
        if len(struck) <= number:
            break
    assert len(messages) > 4
    assert all("disk is full" in message and "Nothing was changed" in message for message in messages)


def test_an_edit_after_a_kill_takes_the_half_done_run_back(bench):
    plant(bench.work, {"a": "A", "b": "B", "c": "C"})
    for names, edited in [({"chmod"}, "a"), ({"replace"}, "c")]:
        draft = bench.undo.draft("task")
        for name in "abc":
            draft.write(bench.work / name, b"new")
        changes = draft.finish()

        def run(names=names, changes=changes):
            at_call(4 if "replace" in names else 0, names, lambda: os.kill(os.getpid(), signal.SIGKILL))
            bench.undo.apply(changes)

        before = texts(bench.work)
        assert in_child(run) == -signal.SIGKILL
        assert (texts(bench.work)["a"] == "new") == (edited == "c")
        (bench.work / edited).write_text("mine")
        with pytest.raises(DeskhandError, match=r"changed in the meantime\. Nothing was changed"):
            bench.undo.apply(changes)
        assert texts(bench.work) == before | {edited: "mine"}


def as_ordinary_user(function):
    import filelock  # noqa: F401 - the user may be unable to read the interpreter's files.

    root = Path(tempfile.mkdtemp())

    def run():
        if os.geteuid() == 0:
            os.chown(root, NOBODY, NOBODY)
            os.setuid(NOBODY)
        os.environ["HOME"] = str(root)
        function(Bench(root))

    try:
        assert in_child(run) == 0
    finally:
        for folder, _, _ in os.walk(root):
            Path(folder).chmod(0o700)
        shutil.rmtree(root)


def test_a_folder_that_the_user_may_not_change_fails_the_whole_changeset():
    def check(bench):
        plant(bench.work, {"a": "A", "shut/b": "B"})
        (bench.work / "shut").chmod(0o555)
        before = snapshot(bench.work)
        draft = bench.undo.draft("task")
        draft.write(bench.work / "a", b"edited")
        draft.delete(bench.work / "shut/b")
        with pytest.raises(DeskhandError, match=r"Permission to change .*shut/b.*Nothing was changed"):
            bench.undo.apply(draft.finish())
        assert snapshot(bench.work) == before

    as_ordinary_user(check)


def test_read_only_folders_and_unreadable_files_are_made_deleted_and_restored():
    def check(bench):
        plant(bench.work, {"shut/a": "A", "secret": "S"})
        (bench.work / "shut").chmod(0o555)
        (bench.work / "secret").chmod(0)
        draft = bench.undo.draft("task")
        draft.delete(bench.work / "shut")
        draft.delete(bench.work / "secret")
        draft.mkdir(bench.work / "cache", mode=0o555)
        draft.write(bench.work / "cache/b", b"B", mode=0o444)
        changes = draft.finish()
        bench.undo.apply(changes)
        assert (texts(bench.work), snapshot(bench.work)["cache"]) == ({"cache/b": "B"}, ("folder", 0o555))
        bench.undo.revert(changes)
        (bench.work / "secret").chmod(0o600)
        assert (texts(bench.work), snapshot(bench.work)["shut"]) == ({"shut/a": "A", "secret": "S"}, ("folder", 0o555))

    as_ordinary_user(check)
