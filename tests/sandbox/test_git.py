import os
import subprocess

import pytest

from deskhand.workspace.effects import effects_of
from tests.support.machine import program


def git(bench, *words):
    return subprocess.run([program("git"), *words], cwd=bench.work, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository(sandboxed):
    sandboxed.write({"a.txt": "one\n", "b.txt": "two\n"})
    for words in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(sandboxed, *words)
    sandboxed.write({"a.txt": "changed\n"})
    os.utime(sandboxed.work / "b.txt", (1, 1))
    return sandboxed


def test_status_diff_and_log_never_ask(repository):
    result = repository.run("git status --short && git diff && git log")
    assert (result.failed, result.changes) == (False, None)
    assert "+changed" in result.text
    assert all(effect.repeatable for effect in repository.required)


def test_a_change_to_the_index_alone_is_kept(repository):
    repository.run("git rm --cached -q b.txt")
    assert "D  b.txt" in git(repository, "status", "--short")


def test_a_commit_is_one_line_in_the_users_name_and_its_undo_leaves_a_sound_repository(repository):
    result = repository.run("git commit -qam Second")
    assert repository.card(result) == [("modify", "", ".git")]
    assert not any(effect.sensitive for effect in effects_of(result.changes, repository.folders, repository.undo))
    assert git(repository, "log", "-1", "--format=%s %an %ae") == "Second 林 Example lin@example.com\n"

    repository.undo.revert(result.changes)
    git(repository, "fsck", "--full")
    assert git(repository, "log", "--format=%s") == "First\n"
    assert git(repository, "status", "--short") == " M a.txt\n"


def test_a_commit_without_a_message_does_not_wait_for_an_editor(repository):
    result = repository.attempt("git commit -a")
    assert result.failed
    assert "git commit -m" in result.text
