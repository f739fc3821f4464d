from tests.support.mcp_servers import define, reference
from tests.support.model_server import call
from tests.support.shell import executor_for


async def test_everything_s_tools_pictures_resources_and_prompts(desk, use):
    define(everything=reference("everything", "stdio"))
    assert "mcp__everything__get-sum" in await use("load_tools", query="sum of two numbers")
    assert "is 5" in await use("mcp__everything__get-sum", a=2, b=3)
    await use("mcp__everything__get-sum", a="two", b=3)
    assert desk.outcomes(use.state) == ["failed"]
    assert (await use("mcp__everything__get-structured-content", location="Chicago")).count("humidity") == 1
    assert ".png: image/png" in await use("mcp__everything__get-tiny-image")

    listed = next(each for each in desk.app.mcp.status("everything", None).resources if not each.template)
    desk.model.script(
        call("mcp__everything__list_resources"),
        call("mcp__everything__read_resource", uri=listed.uri),
        call("mcp__everything__list_prompts"),
        call("mcp__everything__get_prompt", name="args-prompt", arguments={"city": "Suzhou"}),
        call("mcp__everything__read_resource", uri="demo://resource/dynamic/text/7"),
        "Done.",
    )
    state = await desk.run()
    assert desk.outcomes(state) == ["done"] * 3
    await desk.answer(await desk.answer(state))
    expected = ["{resourceId}", "Everything", "args-prompt(city, state?)", "Suzhou", "Resource 7"]
    for text, result in zip(expected, desk.results, strict=True):
        assert text in result


async def test_filesystem_confined_to_less_than_it_was_told_it_may_use(desk, use, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_BWRAP", executor_for("staged").program)
    (tmp_path / "private.txt").write_text("private")
    entry = reference("filesystem", tmp_path)
    installed = entry["args"][0].partition("/node_modules")[0]
    define(files=entry | {"sandbox": {"read": [installed], "write": [str(desk.folder)]}})
    await use("mcp__files__write_file", path=str(desk.folder / "报告.txt"), content="第三季度")
    assert (desk.folder / "报告.txt").read_text() == "第三季度"
    assert "ENOENT" in await use("mcp__files__read_text_file", path=str(tmp_path / "private.txt"))
