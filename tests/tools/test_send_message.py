import logging
import re

import pytest

from deskhand.chat.interface import Person, Place
from deskhand.core.errors import DeskhandError
from tests.support.chat_contract import SHOUTING
from tests.support.model_server import call
from tests.support.telegram import TelegramServer
from tests.support.webhooks import KEY, PATHS, WebhookServer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("deskhand.chat.delivery.PAUSES", (0, 0))


@pytest.fixture
async def team(desk, request):
    with WebhookServer(getattr(request, "param", "wecom-webhook")) as server:
        await desk.app.channels.add(server.platform, server.values, name="team")
        yield server


every_webhook = pytest.mark.parametrize("team", PATHS, indirect=True)


def send(text="Sales are up.", target="team", **more):
    return call("send_message", target=target, text=text, **more)


async def post(desk, *calls):
    desk.model.script(*calls, "Done.")
    return await desk.run("Post it to team", mode="auto")


@every_webhook
async def test_a_long_text_with_tables_arrives_whole_and_mentions_nobody(desk, team):
    tables = [f"| 地区 | Sum |\n|---|---|\n| w{n}x | 1 |" for n in range(6)]
    words = " 销售😀 ".join(f"w{n}x" for n in range(6, 900))
    state = await post(desk, send("\n\n".join([*tables, SHOUTING, words])))
    assert desk.outcomes(state) == ["done"]
    assert re.findall(r"w\d+x", " ".join(team.texts())) == [f"w{n}x" for n in range(900)]
    assert not re.search(team.mass_mention, " ".join(team.texts()))
    assert not any(shown.plain for shown in team.shown)


@every_webhook
async def test_only_what_cannot_have_arrived_is_tried_again(desk, team, caplog):
    caplog.set_level(logging.DEBUG)
    team.faults = ["busy", None, "refuse", "lost"]
    state = await post(desk, send("one"), send("two"), send("three"), send("three"))
    assert desk.outcomes(state) == ["done", "failed", "unknown"]
    assert team.texts() == ["one", "three"]
    assert "may have happened" in state.open_ask.verdict.rule
    assert "Nothing was sent" in desk.results[1]
    assert KEY not in caplog.text + str(desk.events(state))


@pytest.mark.parametrize("team", ["feishu-webhook"], indirect=True)
async def test_a_refused_card_is_sent_as_text(desk, team):
    team.faults = ["markup"]
    await post(desk, send("**Up**"))
    assert [(shown.text, shown.plain) for shown in team.shown] == [("Up", True)]


async def test_one_grant_covers_text_and_files_however_the_chat_is_spelled(desk, team):
    (desk.folder / "图.png").write_bytes(b"chart")
    desk.model.script(send(target="#Team", files=["图.png"]), send("", target="TEAM", files=["图.png"]), "Done.")
    state = await desk.run()
    assert (state.open_ask.summary, team.shown) == ("Sends to team", [])
    assert "图.png" in state.open_ask.effects[0].content
    assert (await desk.answer(state, remember="task")).status == "done"
    assert [shown.text or shown.file for shown in team.shown] == ["Sales are up.", *[("图.png", b"chart")] * 2]


async def test_a_send_that_got_half_way_says_how_far_and_asks_before_a_repeat(desk, team):
    (desk.folder / "a.png").write_bytes(b"chart")
    team.faults = [None, "refuse"]
    state = await post(desk, send(files=["a.png"]), send(files=["a.png"]))
    assert "The first 1 of 2 parts arrived. Part 2 (a.png) did not" in desk.results[0]
    assert (state.status, len(team.shown)) == ("waiting", 1)


@pytest.mark.parametrize(
    ("team", "arguments", "cause"),
    [
        ("wecom-webhook", {"target": "sales"}, "Use one of: team."),
        ("wecom-webhook", {"files": ["gone.png"]}, "gone.png is not a file"),
        ("wecom-webhook", {"files": ["../outside.txt"]}, "request_directory"),
        ("wecom-webhook", {"text": " "}, "empty"),
        ("slack-webhook", {"files": ["a.png"]}, "cannot carry files"),
    ],
    indirect=["team"],
)
async def test_nobody_is_asked_about_a_message_that_cannot_be_sent(desk, team, arguments, cause):
    (desk.folder / "a.png").write_bytes(b"chart")
    (desk.folder.parent / "outside.txt").write_text("private")
    desk.model.script(send(**arguments), "It failed.")
    assert ((await desk.run()).status, team.shown) == ("done", [])
    assert cause in desk.results[0]


async def test_only_listed_groups_and_paired_people_are_targets(desk):
    channels = desk.app.channels
    with TelegramServer() as server:
        await channels.add("telegram", server.values)
        channels.invite("telegram", owner=True)
        channels.pair(
            desk.app.store.channels.get("telegram"), Person(id="7", name="Mara K"), Place(chat="7", direct=True)
        )
        for chat in ("-1", "-2", "-3"):
            channels.notice_group("telegram", chat, "销售 Team")
        channels.allow("telegram", "-1")
        assert channels.target("销售 team").name == "telegram:#销售-team"
        channels.allow("telegram", "#销售-team-2")
        with pytest.raises(DeskhandError, match="could mean several"):
            channels.target("销售 team")
        with pytest.raises(DeskhandError, match="no chat"):
            channels.target("telegram:#销售-team-3")
        desk.model.script(send(target="me"), "Done.")
        state = await desk.run()
        assert state.open_ask.summary == "Sends to telegram:@mara-k"
        await desk.answer(state)
        assert server.texts("7") == ["Sales are up."]


@pytest.mark.parametrize("url", ["hooks.slack.com/services/x", "http://example.com/services/x", "https://example.com/"])
async def test_what_is_not_a_webhook_is_refused_without_a_request(desk, url):
    with pytest.raises(DeskhandError, match="not a webhook of Slack"):
        await desk.app.channels.add("slack-webhook", {"url": url})
    assert not desk.app.store.channels.all()
