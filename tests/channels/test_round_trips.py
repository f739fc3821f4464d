"""The same job on every platform that listens."""

import io

import docx
import pytest

from deskhand.core import events as e
from tests.support.bridge import bridged, settle_in
from tests.support.dingtalk import DingTalkServer
from tests.support.feishu import FeishuServer
from tests.support.model_server import call
from tests.support.qq import QQServer
from tests.support.slack import SlackServer
from tests.support.telegram import TelegramServer
from tests.support.wecom import WeComServer


@pytest.mark.parametrize("server", [SlackServer, TelegramServer, FeishuServer, DingTalkServer, WeComServer, QQServer])
async def test_a_mention_yields_a_document_after_an_approval_given_in_chat(desk, server):
    desk.model.script(
        call("create_document", path="brief.docx", markdown="# Sales\n\nUp by a tenth."),
        "Here is [the brief](artifact:brief.docx).",
    )
    with server() as chat:
        await desk.app.channels.add(chat.platform, chat.values)
        async with bridged(desk.app, desk.folder, desk.model.model):
            await settle_in(desk.app, chat)
            chat.say("Write the sales brief", chat=chat.group)
            card = await chat.sees("brief.docx", chat.direct_chat(chat.owner))
            assert not (desk.folder / "brief.docx").exists()
            chat.press(card, "Approve", chat.owner) if chat.has_buttons else chat.say("yes")
            reply = await chat.sees("Here is the brief.", chat.group)
            if chat.takes_files:
                sent = await chat.sees("brief.docx", chat.group)
                assert (sent.thread, bool(sent.thread)) == (reply.thread, chat.has_threads)
                assert "Up by a tenth." in [each.text for each in docx.Document(io.BytesIO(sent.file[1])).paragraphs]
    [task] = desk.app.store.tasks.recent()
    [answered] = desk.events(task, e.AskAnswered)
    assert chat.platform in answered.by.lower()
