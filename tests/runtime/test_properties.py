"""Seeded runs in which a careless model and a fickle user do things in any order."""

import random

import pytest

from deskhand.core import events as e
from deskhand.core.asks import Question
from deskhand.core.modes import Mode
from tests.support.desk import assert_paired, contents
from tests.support.model_server import ToolCall, call

NAMES = [
    "a.txt",
    "b.txt",
    "sub/c.txt",
    "sub",
    "../outside/x.txt",
    "door/x.txt",
    ".git/hooks/pre-commit",
    "scratch:s.txt",
]


def any_call(chance):
    path, other = chance.choice(NAMES), chance.choice(NAMES)
    return chance.choice(
        [
            call("read_file", path=path),
            call("write_file", path=path, content=f"text {chance.random()}"),
            call("write_file", path=f"new{chance.randrange(3)}.txt", content="text"),
            call("replace_in_file", path=path, old="text", new="more text"),
            call("move_files", moves=[{"source": path, "destination": other}]),
            call("delete_files", paths=[path]),
            call("apply_patch", patch=f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+text\n"),
            call("run_shell", command=f"mv {path} {other}; echo text >> {path}"),
            call("ask_user", question="Which?"),
            call("nonsense"),
            ToolCall("write_file", '{"path": "a.txt", "content": "cut'),
        ]
    )


@pytest.fixture
def outside(desk):
    (desk.folder / "sub").mkdir()
    (folder := desk.folder.parent / "outside").mkdir()
    (desk.folder / "door").symlink_to(folder)
    for path in [*(desk.folder / name for name in NAMES[:3]), folder / "x.txt"]:
        path.write_text(f"text of {path.name}")
    return folder


@pytest.mark.usefixtures("staging")
@pytest.mark.parametrize("seed", range(14))
async def test_files_change_only_with_an_allow_histories_stay_paired_and_undo_restores_all(desk, outside, seed):
    chance, mode = random.Random(seed), list(Mode)[seed % len(Mode)]
    original, beyond = contents(desk.folder), contents(outside)
    desk.model.always = lambda body: (
        [any_call(chance) for _ in range(chance.randint(1, 3))] if chance.random() < 0.85 else "Done."
    )
    state = desk.app.tasks.state(await desk.start(mode=mode, max_steps=5))
    for _ in range(12):
        before, move, ask = contents(desk.folder), chance.random(), state.open_ask
        approving = ask is not None and move < 0.5
        if ask and move < 0.75:
            state = await desk.answer(state, approved=approving, text="That one" if isinstance(ask, Question) else "")
        elif move > 0.9:
            desk.app.tasks.stop(state.id)
            state = await desk.app.tasks.drive(state.id)
        else:
            state = await desk.say(state, "Go on")
        assert state.status != "failed", state.ended.reason
        if mode.read_only or (mode in (Mode.INTERACTIVE, Mode.CUSTOM) and not approving):
            assert contents(desk.folder) == before
    desk.app.tasks.stop(state.id)
    state = await desk.app.tasks.drive(state.id)

    assert_paired(state.history.view())
    for finished in desk.events(state, e.CallFinished):
        if finished.preview:
            assert finished.verdict.decision == "allow" or finished.answered_by == "tester"
    assert contents(outside) == beyond
    assert not any(report.conflict for report in await desk.app.tasks.undo(state.id, by="tester"))
    assert contents(desk.folder) == original
