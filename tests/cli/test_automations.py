import json

import pytest
from click.testing import CliRunner

from deskhand.cli.main import deskhand as main
from deskhand.core.errors import DeskhandError
from tests.support.model_server import call


@pytest.fixture
def command(workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False, standalone_mode=False)


def test_an_automations_life_at_the_terminal(command, model_server, workspace):
    def automations(*words):
        return command("automations", *words).stdout

    card = automations("add", "周报", "--goal", "Write it", "--schedule", "0 9 * * 1", "--model", model_server.model)
    assert "Every Monday at 09:00" in card
    assert "neither is running" in card
    automations("edit", "周报", "--tz", "Asia/Shanghai")
    assert "Every Friday at 17:00 (Asia/Shanghai)" in automations("edit", "周报", "--schedule", "0 17 * * FRI")
    automations("pause", "周报")
    assert "paused" in automations("list")
    assert "周报" in command("grants").stdout

    model_server.script(
        call("write_file", path="a.md", content="x"), "Done.", call("write_file", path="b", content="x")
    )
    automations("run", "周报")
    automations("revoke", "周报")
    assert "For every run of “周报”" in automations("run", "周报")
    assert [run["status"] for run in json.loads(automations("runs", "周报", "--json"))] == ["done", "waiting"]
    assert [file.name for file in workspace.iterdir()] == ["a.md"]

    automations("delete", "周报")
    assert json.loads(automations("list", "--json")) == []
    with pytest.raises(DeskhandError, match="no automation 周报"):
        automations("runs", "周报")


def test_run_stays_for_a_short_sleep_and_leaves_a_long_one(command, model_server):
    model_server.script(call("sleep", seconds=0.2), call("sleep", event="shipped"), "Done.")
    ran = command("run", "Wait", "--model", model_server.model)
    assert (ran.return_value, len(model_server.requests)) == (3, 2)
    assert "Asleep until the event shipped" in ran.stderr
    task = command("automations", "signal", "shipped").stdout.split()[1].rstrip(".")
    assert command("resume", task).return_value == 0
