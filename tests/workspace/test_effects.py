import pytest

from deskhand.core.errors import DeskhandError
from deskhand.workspace.effects import effects_of
from tests.support.trees import plant


def effects(bench, draft):
    found = effects_of(draft.finish(), bench.folders, bench.undo)
    return [f"{e.kind} {bench.folders.display(e.path)}{'!' * e.sensitive}" for e in found]


def test_a_move_writes_at_both_ends_and_onto_a_file_also_deletes(bench):
    plant(bench.work, {"a": "A", "b": "B", "c": "C"})
    draft = bench.undo.draft("task")
    draft.move(bench.work / "a", bench.work / "b")
    draft.write(bench.folders.scratch / "x.py", b"")
    draft.move(bench.work / "c", bench.folders.scratch / "c")
    assert effects(bench, draft) == ["write a", "write b", "delete b", "delete c"]


@pytest.mark.parametrize(
    ("name", "sensitive"),
    [
        *((name, True) for name in ("AGENTS.md", "sub/agents.MD", ".deskhand/config.toml", ".bashrc", "sub/.git")),
        *((name, True) for name in (".git/hooks/pre-push", ".GIT/config", ".git/modules/m/config")),
        *((f".{name}/skills/x/SKILL.md", True) for name in ("claude", "agents", "coworker", "workbuddy")),
        *((name, False) for name in ("config", "hooks/a", "skills/a", ".gitignore", ".git/refs/heads/config")),
    ],
)
def test_files_that_run_later_or_steer_are_sensitive(bench, name, sensitive):
    draft = bench.undo.draft("task")
    draft.write(bench.work / name, b"x")
    assert effects(bench, draft)[-1] == f"write {name}{'!' * sensitive}"


def test_the_file_that_instructions_link_to_is_sensitive(bench):
    (plant(bench.work, {"RULES.md": "x"}) / "AGENTS.md").symlink_to("RULES.md")
    draft = bench.undo.draft("task")
    draft.write(bench.folders.resolve("AGENTS.md"), b"y")
    assert effects(bench, draft) == ["write RULES.md!"]


def test_a_folder_is_as_sensitive_as_what_it_holds_at_each_end(bench):
    plant(bench.work, {"d/s/AGENTS.md": "x", "kit/skills/a": "x", "plain/a": "x"})
    scratch = plant(bench.folders.scratch, {"one/AGENTS.md": "x"})
    draft = bench.undo.draft("task")
    draft.move(bench.work / "kit", bench.work / ".claude")
    draft.move(bench.work / "plain", bench.work / "other")
    draft.move(scratch / "one", scratch / "two")
    draft.move(scratch / "two", bench.work / "three")
    draft.delete(bench.work / "d")
    assert [effect for effect in effects(bench, draft) if effect.endswith("!")] == [
        "write .claude!",
        "write three!",
        "delete d/s/AGENTS.md!",
    ]


def test_gits_housekeeping_is_a_write_but_taking_its_head_is_not(bench):
    plant(bench.work, {".git/index.lock": "", ".git/HEAD": "x"})
    draft = bench.undo.draft("task")
    draft.delete(bench.work / ".git/index.lock")
    draft.delete(bench.work / ".git/HEAD")
    assert effects(bench, draft) == ["write .git/index.lock", "delete .git/HEAD"]


@pytest.mark.parametrize("name", ["outside", "state/config.toml", "work/d/kept/a", "state/tasks/task/outputs/a"])
def test_no_changeset_reaches_past_the_writable_folders(bench, name):
    bench.grant(bench.work / "d/kept", writable=False)
    draft = bench.undo.draft("task")
    draft.write(bench.work.parent / name, b"x")
    with pytest.raises(DeskhandError):
        effects(bench, draft)


@pytest.mark.parametrize("name", ["d", ".config"])
def test_a_move_cannot_take_along_what_is_read_only_or_hidden(bench, monkeypatch, name):
    monkeypatch.setenv("HOME", str(plant(bench.work, {".config/gh/hosts.yml": "token"})))
    bench.grant(bench.work / "d/kept", writable=False)
    draft = bench.undo.draft("task")
    draft.move(bench.work / name, bench.work / "e")
    with pytest.raises(DeskhandError, match="Name the files in it"):
        effects(bench, draft)
