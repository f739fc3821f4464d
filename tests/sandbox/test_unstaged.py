import asyncio
from dataclasses import replace

import pytest

from deskhand.core.modes import Mode
from deskhand.core.policy import Authority, judge
from deskhand.tools.shell import run_shell
from tests.support.shell import ShellBench, tree


def decisions(bench, mode):
    return [judge("run_shell", [effect], Authority(mode)).decision for effect in bench.required]


def test_without_an_overlay_a_command_that_only_reads_does_not_ask(confined):
    assert "read-only" in confined.run("ls").text
    assert decisions(confined, Mode.DISCUSS) == ["allow"]


def test_one_that_writes_asks_before_anything_is_touched_and_with_the_same_words_each_time(confined):
    async def refuse(effect):
        confined.required.append(effect)
        if not effect.repeatable:
            raise PermissionError

    with pytest.raises(PermissionError):
        asyncio.run(run_shell.function(replace(confined.context(), require=refuse), "touch a"))
    assert tree(confined.work) == {}
    assert confined.call(run_shell, command="touch a").applied
    assert confined.required[1] == confined.required[2]
    assert decisions(confined, Mode.CRAFT) == ["allow", "ask", "ask"]
    assert decisions(confined, Mode.AUTO) == ["allow"] * 3


def test_a_direct_command_always_asks(staged):
    staged.run("true", direct=True)
    assert decisions(staged, Mode.AUTO) == ["ask"]
    assert "changes the real files" in " ".join(staged.required[0].reach)


def test_without_a_sandbox_every_command_asks_and_the_card_says_what_it_can_reach(tmp_path):
    bench = ShellBench(tmp_path, "none")
    bench.run("true")
    (run,) = bench.required
    assert (run.protection, run.network, decisions(bench, Mode.AUTO)) == ("partial", True, ["ask"])
    assert "no sandbox" in run.reach[0]


def test_what_is_too_large_to_protect_is_named_and_the_rest_is_undone(confined):
    confined.configure(max_checkpoint_mb=1)
    confined.write({"small.txt": "one", "lost.mov": "x" * (2 << 20), "moved.mov": "y" * (2 << 20)})
    before = tree(confined.work)
    result = confined.run("rm small.txt lost.mov; mv moved.mov there.mov")
    run = confined.required[-1]
    if run.protection == "checkpointed":
        pytest.skip("this file system clones, so the budget does not apply")
    assert "moved.mov, lost.mov" in run.reach[-1]
    assert decisions(confined, Mode.AUTO)[-1] == "ask"
    assert "No copy was kept of lost.mov" in result.text

    assert confined.undo.revert(result.changes) == (confined.work / "lost.mov",)
    del before["lost.mov"]
    assert tree(confined.work) == before


def test_a_folder_with_too_many_files_is_said_to_be_unprotected(confined, monkeypatch):
    monkeypatch.setattr("deskhand.sandbox.checkpoint.MOST_FILES", 1)
    confined.write({"a": "", "b": "", "c/d": ""})
    assert "not known" in confined.run("rm a").text
    assert confined.required[-1].protection == "partial"
    assert "Nothing can be undone" in confined.required[-1].reach[-1]


def test_an_edit_that_keeps_the_size_and_the_time_is_still_found(confined):
    confined.write({"a.txt": "one"})
    result = confined.run("cp -p a.txt $SCRATCH/a; printf two > a.txt; touch -r $SCRATCH/a a.txt", direct=True)
    assert confined.card(result) == [("modify", "", "a.txt")]


def test_a_crash_just_after_the_command_can_still_be_salvaged(confined):
    confined.write({"a.txt": "one"})
    confined.attempt("rm a.txt")
    confined.configure()
    confined.undo.revert(confined.accept(run_shell.salvage(confined.context())).changes)
    assert (confined.work / "a.txt").read_text() == "one"
