"""Real git runs on a copy of the workspace, and the difference becomes a changeset, as for a staged command."""

import os
import shutil
import subprocess

import pytest

from deskhand.core.effects import Write
from deskhand.core.errors import ConflictError
from deskhand.workspace.effects import effects_of
from deskhand.workspace.git import same_staging
from tests.support.machine import program
from tests.support.trees import plant, snapshot

COMMIT = "git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -qm work"


def shell(folder, command):
    program("git")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder.parent)}
    return subprocess.check_output(command, shell=True, cwd=folder, env=environment, text=True)


def staged(bench, command):
    copy = bench.work.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(bench.work, copy)
    shell(copy, command)
    draft = bench.undo.draft("task")
    for path in sorted(copy.rglob("*")):
        real = bench.work / path.relative_to(copy)
        draft.mkdir(real) if path.is_dir() else draft.write(real, path, mode=path.stat().st_mode & 0o777)
    return draft.finish()


def test_a_fresh_repository_is_one_harmless_line_and_undoes_to_nothing(bench):
    before = snapshot(plant(bench.work, {"a": "A"}))
    changes = staged(bench, f"git init -q && {COMMIT}")
    assert all(effect == Write(path=effect.path) for effect in effects_of(changes, bench.folders, bench.undo))
    preview = bench.undo.preview(changes, bench.folders)
    assert (preview.summary, [line.path for line in preview.changes]) == ("Creates a git repository", [".git"])
    bench.undo.apply(changes)
    bench.undo.revert(changes)
    assert snapshot(bench.work) == before


@pytest.mark.parametrize(
    ("command", "name"),
    [("git config core.fsmonitor ./run", ".git/config"), ("echo x > .git/hooks/pre-commit", ".git/hooks/pre-commit")],
)
def test_what_a_fresh_repository_would_run_asks_and_is_shown(bench, command, name):
    changes = staged(bench, f"git init -q && {command}")
    effects = effects_of(changes, bench.folders, bench.undo)
    assert [effect.path for effect in effects if effect.sensitive] == [bench.work / name]
    assert bench.undo.preview(changes, bench.folders).changes[0].path == name


def test_undoing_a_commit_keeps_its_objects_also_when_an_editor_refreshes_the_index(bench):
    shell(plant(bench.work, {"a": "A"}), f"git init -q && {COMMIT} && echo B > b")
    changes = staged(bench, COMMIT)
    shell(bench.work, "touch -t 200001010000 a && git status")
    bench.undo.apply(changes)
    commit = shell(bench.work, "touch -t 200101010000 a && git status >/dev/null && git rev-parse HEAD")
    bench.undo.revert(changes)
    assert shell(bench.work, "git fsck --no-dangling && git status --short") == "?? b\n"
    assert shell(bench.work, f"git cat-file -t {commit}") == "commit\n"


def test_what_the_user_has_staged_since_is_a_conflict(bench):
    shell(plant(bench.work, {"a": "A"}), f"git init -q && {COMMIT} && echo B > b")
    bench.undo.apply(changes := staged(bench, COMMIT))
    shell(bench.work, "echo C > c && git add c")
    with pytest.raises(ConflictError, match="index"):
        bench.undo.revert(changes)


def test_a_repository_that_the_user_has_committed_to_is_not_taken_apart(bench):
    bench.undo.apply(changes := staged(bench, "git init -q && echo A > a"))
    shell(bench.work, COMMIT)
    with pytest.raises(ConflictError):
        bench.undo.revert(changes)
    assert shell(bench.work, "git fsck && git log --format=%s") == "work\n"


def test_an_init_can_be_undone_after_the_commit_that_followed_it(bench):
    bench.undo.apply(init := staged(bench, "git init -q && echo A > a"))
    bench.undo.apply(commit := staged(bench, COMMIT))
    bench.undo.revert(commit)
    bench.undo.revert(init)
    assert [name for name in snapshot(bench.work) if not name.startswith(".git/objects")] == [".git"]


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize("form", ["true", "git add -N later", "git add -N later && git update-index --index-version 4"])
def test_a_refreshed_index_is_told_from_a_changed_one_in_every_format(bench, hashes, form):
    plant(bench.work, {"a": "A", "d" * 200: "D", "e": "E", "ef": "F"})

    def index_after(command):
        shell(bench.work, command)
        return (bench.work / ".git" / "index").read_bytes()

    first = index_after(f"git init -q --object-format={hashes} && {COMMIT} && touch later && {form}")
    refreshed = index_after("touch -t 200001010000 a ef && git status")
    assert first != refreshed
    assert same_staging(first, refreshed)
    assert not same_staging(first, index_after("echo G > ef && git add ef"))
    assert not same_staging(first, first[:-40])
