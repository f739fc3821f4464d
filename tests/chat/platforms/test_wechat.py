import pytest

from deskhand.chat.interface import WindowClosedError
from tests.support.chat_contract import PlatformContract
from tests.support.wechat import WeChatServer


class TestWeChat(PlatformContract):
    server = WeChatServer
    test_a_mention_is_answered_where_it_was_made = None  # There are no groups.

    async def test_after_ten_messages_it_must_hear_from_the_person(self, stand_in, line, hello):
        for number in range(10):
            await line.reply(hello, f"Reply {number}")
        with pytest.raises(WindowClosedError):
            await line.reply(hello, "Eleventh")
        stand_in.say("go on")
        await line.reply(await line.hears("go on"), "Eleventh")
        assert stand_in.texts()[9:] == ["Reply 9", "Eleventh"]
