import re

from deskhand.app import open_app
from tests.support.machine import ROOT


async def test_every_built_in_tool_has_a_plain_line():
    catalogue = (ROOT / "ui/src/changes/calls.ts").read_text(encoding="utf-8")
    async with open_app() as app:
        tools = {tool.name for tool in app.parts.toolbox._tools}
    assert tools - set(re.findall(r"^  (\w+): \[[A-Z]", catalogue, re.M)) == set()
