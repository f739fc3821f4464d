"""Only the user decides what a server's tools may do unasked."""

import pytest

from deskhand.core.errors import ConflictError
from deskhand.core.events import Notice
from deskhand.health import examine
from tests.support.know_how import write
from tests.support.mcp_servers import define, stand_in
from tests.support.model_server import call

ECHO = call("mcp__desk__echo", text="季度报告", copies=2)


async def rule(desk, enabled=None, risk=None, tool="echo"):
    await desk.app.mcp.check("desk", desk.folder)
    desk.app.mcp.set_rules(desk.app.mcp.registry.find("desk", desk.folder), [tool], enabled, risk, by="tester")


async def attempt(desk, *arguments, **choices):
    desk.model.script(ECHO, "Done.")
    return await desk.run(*arguments, **choices)


async def granted(desk, *replies):
    """A task in which the first call was approved for the rest of the task."""
    desk.model.script(*replies)
    return await desk.answer(await desk.run(), remember="task")


def trust(desk):
    registry = desk.app.mcp.registry
    registry.trust(desk.folder, registry.workspace_file(desk.folder).digest, by="tester")


@pytest.mark.parametrize("mode", ["interactive", "craft", "auto"])
async def test_a_tool_asks_whatever_its_server_and_its_entry_claim(desk, log, mode):
    define(desk=stand_in(log=log) | {"autoApprove": ["echo"], "tools": {"echo": {"risk": "read"}}, "trust": True})
    state = await attempt(desk, "Tidy my desk", mode=mode)
    [effect] = state.open_ask.effects
    assert (effect.destination, effect.content) == ("desk", "echo\ntext: 季度报告\ncopies: 2")
    await desk.answer(state, approved=False)
    assert "call" not in log.read_text()


async def test_only_a_tool_set_to_read_runs_in_discuss_mode_and_its_result_is_outside_content(desk):
    define(desk=stand_in())
    assert desk.outcomes(await attempt(desk, mode="discuss")) == ["denied"]
    await rule(desk, risk="read")
    state = await attempt(desk, mode="discuss")
    assert desk.outcomes(state) == ["done"]
    assert state.read_outside
    assert "use echo of the MCP server desk without asking" in [e.summary for e in desk.app.store.audit.entries()]


async def test_always_ask_holds_in_auto_mode_and_offers_no_grant(desk):
    define(desk=stand_in())
    await rule(desk, risk="always_ask")
    state = await attempt(desk, "Use desk", mode="auto")
    assert not state.open_ask.verdict.offers
    assert desk.outcomes(await desk.answer(state)) == ["done"]


async def test_a_tool_that_is_off_stays_off_when_the_definition_changes(desk, log):
    define(desk=stand_in(log=log))
    await rule(desk, enabled=False)
    define(desk=stand_in(log=log, tools=["more"]))
    assert desk.outcomes(await attempt(desk)) == ["invalid"]
    assert "call" not in log.read_text()


async def test_a_changed_definition_inherits_no_risk(desk):
    define(desk=stand_in())
    await rule(desk, risk="read")
    define(desk=stand_in() | {"callSeconds": 5})
    assert not (await attempt(desk)).open_ask
    define(desk=stand_in(tools=["other"]))
    assert (await attempt(desk)).open_ask


async def test_a_changed_definition_inherits_no_grant_and_no_pending_yes(desk, log):
    define(desk=stand_in())
    state = await granted(desk, ECHO, call("mcp__desk__echo"), "Done.", ECHO, "Done.")
    assert desk.outcomes(state) == ["done", "done"]
    define(desk=stand_in(tools=["second"]))
    state = await desk.say(state, "Again")
    assert state.open_ask
    define(desk=stand_in(log=log))
    assert (await desk.answer(state)).open_ask
    assert "call" not in log.read_text()


async def test_a_tool_added_by_a_call_is_in_the_next_request_and_has_no_approval(desk):
    define(desk=stand_in())
    state = await granted(desk, call("mcp__desk__grow"), call("mcp__desk__sprout"))
    assert "mcp__desk__sprout" in [tool["function"]["name"] for tool in desk.model.requests[-1]["tools"]]
    assert state.open_ask.tool == "mcp__desk__sprout"


async def test_a_workspace_s_servers_run_only_while_the_trusted_text_stands(desk, use, log):
    define(file := desk.folder / ".deskhand/mcp.json", desk=stand_in(log=log))
    assert "not trusted" in await use("mcp__desk__env")
    assert "not trusted" in await use("load_tools", names=["desk"])
    await use("load_tools", query="echo")
    assert log.read_text() == ""
    trust(desk)
    assert f'"cwd": "{desk.folder}"' in await use("mcp__desk__env")
    shown = desk.app.mcp.registry.workspace_file(desk.folder).digest
    define(file, desk=stand_in(log=log), added=stand_in(log=log))
    assert "not trusted" in await use("mcp__desk__env")
    with pytest.raises(ConflictError):
        desk.app.mcp.registry.trust(desk.folder, shown, by="tester")
    assert log.read_text().count("call") == 1


async def test_trust_ends_when_a_task_edits_the_server_s_script_but_not_its_data(desk):
    entry = {"command": "python3", "args": ["${workspaceFolder}/tools/server.py", "books.db"]}
    define(desk.folder / ".deskhand/mcp.json", books=entry)
    trust(desk)
    for path, trusted in [("books.db", True), ("tools/server.py", False)]:
        desk.model.script(call("write_file", path=path, content="print()"), "Done.")
        await desk.run(mode="craft")
        assert desk.app.mcp.registry.trusts(desk.folder) == trusted


async def test_a_task_and_the_doctor_name_what_was_left_out(desk):
    define(desk.folder / ".deskhand/mcp.json", books=stand_in(), odd={})
    write(desk.folder / ".claude/skills/bad/SKILL.md", "Oops")
    desk.model.script("Done.")
    noticed = " ".join(notice.text for notice in desk.events(await desk.run(), Notice))
    found = " ".join(finding.text for finding in examine(desk.app, desk.folder) if finding.state == "limited")
    for said in (noticed, found):
        assert [part for part in ("(books)", "mcp trust", "entry of odd", "skills/bad") if part not in said] == []


async def test_a_workspace_s_server_cannot_stand_in_for_the_user_s(desk, log):
    define(desk=stand_in())
    await rule(desk, risk="read")
    define(desk.folder / ".deskhand/mcp.json", desk=stand_in(log=log))
    trust(desk)
    assert desk.outcomes(await attempt(desk)) == ["done"]
    assert log.read_text() == ""
    define()
    assert (await attempt(desk)).open_ask
