"""Asks on a real terminal."""

import sys

import pytest

from tests.support.command import PROGRAM
from tests.support.desk import contents, write_script
from tests.support.model_server import call

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


@pytest.fixture
def terminal(workspace, tmp_path):
    import pexpect

    def run(*replies):
        model = ["--model", write_script(tmp_path / "script.json", *replies)] if replies else []
        return pexpect.spawn(
            PROGRAM[0], [*PROGRAM[1:], "run", "Go", *model], cwd=workspace, encoding="utf-8", timeout=60
        )

    return run


def write(path):
    return call("write_file", path=path, content="hello\n")


def reply(process, prompt, text):
    process.expect_exact(prompt)
    process.sendline(text)


def exit_code(process):
    process.read()
    return process.wait()


def test_a_question_a_denial_and_a_grant(terminal, workspace):
    process = terminal(call("ask_user", question="Which?", options=["This", "That"]), *map(write, "abc"), "Done.")
    reply(process, "Your answer", "2")
    process.expect_exact("+hello")
    reply(process, "[l]ater:", "yesterday")
    reply(process, "[l]ater:", "n")
    reply(process, "why (optional):", "Wrong name")
    reply(process, "[l]ater:", "a")
    assert (exit_code(process), list(contents(workspace))) == (0, ["b", "c"])


def test_editing_the_arguments(terminal, workspace, monkeypatch):
    monkeypatch.setenv("VISUAL", "perl -pi -e s/hello/edited/")
    reply(process := terminal(write("a"), "Done."), "[l]ater:", "e")
    assert (exit_code(process), contents(workspace)) == (0, {"a": b"edited\n"})


def test_ctrl_c_at_the_prompt_stops_the_task(terminal, workspace):
    (process := terminal(write("a"))).expect_exact("[l]ater:")
    process.sendintr()
    assert (exit_code(process), contents(workspace)) == (130, {})


def test_an_answer_from_elsewhere_ends_the_prompt(terminal, deskhand):
    (process := terminal(write("a"), "Done.")).expect_exact("[l]ater:")
    deskhand("approve", deskhand.json("inbox")[0]["id"])
    assert exit_code(process) == 0


def test_with_no_model_the_built_in_one_is_offered_and_no_means_no(terminal):
    reply(process := terminal(), "Download the built-in model", "n")
    process.expect_exact("deskhand models")
    assert exit_code(process) == 1
