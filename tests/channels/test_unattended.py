import pytest

from deskhand.core.grants import DestinationGrant
from tests.automations.conftest import office
from tests.support.bridge import bridged, quiet, settle_in
from tests.support.chat import until
from tests.support.loopback import Http
from tests.support.model_server import call
from tests.support.telegram import TelegramServer

__all__ = ["office"]

POST = call("send_message", target="Sales team", text="Report", files=["chart.png"])


@pytest.fixture
async def chat(office):
    (office.folder / "chart.png").write_bytes(b"chart")
    with TelegramServer() as server:
        await office.app.channels.add("telegram", server.values)
        async with bridged(office.app, office.folder, office.model.model):
            await settle_in(office.app, server)
            yield server


def posted(chat):
    return [shown.text or shown.file[0] for shown in chat.shown if shown.chat == chat.group][1:]


async def test_a_granted_report_is_posted_once_on_each_of_three_mornings(office, chat):
    office.add(grants=[DestinationGrant(tool="send_message", destination="telegram:#sales-team")])
    office.model.script(*[POST, "Done."] * 3)
    for hours in (2, 24, 24):
        await office.after(hours=hours)
    assert (office.statuses(), posted(chat)) == (["done"] * 3, ["Report", "chart.png"] * 3)


async def test_a_run_that_is_approved_from_a_phone_posts_once(office, chat):
    office.add()
    office.model.script(POST, "Done.")
    await office.after(hours=2)
    card = await chat.sees("Sends to telegram:#sales-team", chat.owner)
    chat.press(card, "Approve", chat.owner)
    chat.press(card, "Approve", chat.owner)
    await until(lambda: office.statuses() == ["done"])
    await chat.sees("no longer waiting")
    assert posted(chat) == ["Report", "chart.png"]


async def test_the_owner_hears_once_of_a_run_that_kept_failing(office, chat):
    office.add()
    office.model.always = Http(503, {"error": {"message": "overloaded"}})
    for minutes in (120, 15, 15, 15, 15, 15):
        await office.after(minutes=minutes)
    await chat.sees("needs a look", chat.owner)
    await quiet(chat)
    assert len([text for text in chat.texts() if "Report" in text]) == 1
