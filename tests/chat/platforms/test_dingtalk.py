import pytest

from deskhand.chat.interface import NotSentError
from tests.support.chat import until
from tests.support.chat_contract import PlatformContract
from tests.support.dingtalk import DingTalkServer


class TestDingTalk(PlatformContract):
    server = DingTalkServer

    async def test_messages_are_acknowledged_and_pings_echoed(self, stand_in, line):
        message, ping = stand_in.message(stand_in.owner, msgtype="unknown"), stand_in.frame("ping", {"opaque": "x"})
        await until(lambda: ping in stand_in.answers)
        assert stand_in.answers == {message: (200, {"response": None}), ping: (200, {"opaque": "x"})}

    async def test_it_hangs_up_when_asked_to(self, stand_in, line):
        stand_in.frame("disconnect", {"reason": "connection is expired"})
        await until(line.task.done)
        assert line.task.exception() is None

    async def test_a_guest_with_the_owners_staff_id_is_somebody_else(self, stand_in, line):
        stand_in.message(stand_in.owner, senderCorpId="c2", msgtype="text", text={"content": "yes"})
        heard = await line.hears("yes")
        assert heard.sender.id != stand_in.owner
        with pytest.raises(NotSentError, match="cannot write to that person"):
            await line.reply(heard, "Who are you?")

    async def test_rich_text_keeps_its_words_and_pictures(self, stand_in, line):
        parts = [{"text": "read "}, {"type": "picture", "downloadCode": "p1"}, {"text": "this"}]
        stand_in.message(stand_in.owner, msgtype="richText", content={"richText": parts})
        assert [file.reference for file in (await line.hears("read this")).files] == ["p1"]

    async def test_lines_stay_lines(self, stand_in, line, hello):
        await line.reply(hello, "one\ntwo")
        assert stand_in.texts() == ["one  \ntwo"]
