import re

import pytest

from deskhand.chat.interface import Button, TryLaterError
from deskhand.chat.platforms.feishu.frames import Events, ping
from tests.support.chat import until
from tests.support.chat_contract import PlatformContract, connect
from tests.support.feishu import BOT, FeishuServer

SIX_TABLES = "\n\n".join(f"| 地区 | Sum |\n|---|---|\n| r{n}x | {n} |" for n in range(6))


def test_frames_are_byte_for_byte_those_of_the_sdk():
    """The bytes were serialised by lark-oapi 1.7.5."""
    head = (
        "08ac021080808080808080808001180720012a0d0a047479706512056576656e742a0f0a0a6d6573736167655f696412016d"
        "2a080a0373756d1201312a080a03736571120130"
    )
    acknowledgement = bytes.fromhex(f"{head}420d7b22636f6465223a203230307d4a0178")
    assert Events().take(bytes.fromhex(f"{head}42077b2261223a317d4a0178")) == ({"a": 1}, acknowledgement)
    assert ping(7).hex() == "08001000180720002a0c0a0474797065120470696e67"


class TestFeishu(PlatformContract):
    server = FeishuServer

    async def test_it_pings_and_acknowledges_even_what_it_ignores(self, stand_in, line):
        stand_in.message("text", {"text": "from a bot"}, "ou_other", sender_type="app")
        stand_in.message("sticker", {"file_key": "s"}, stand_in.owner)
        stand_in.event("im.message.message_read_v1", {})
        await until(lambda: stand_in.pings and not stand_in.unacknowledged)
        assert not line.messages

    async def test_a_message_that_could_not_be_kept_is_not_acknowledged(self, stand_in, line):
        line.heard = lambda message: 1 / 0
        stand_in.say("hello")
        await until(line.task.done)
        assert len(stand_in.unacknowledged) == 1

    @pytest.mark.parametrize(("allowed", "plain"), [(5, [False, False]), (3, [True, False])])
    async def test_tables_are_spread_over_cards_or_sent_plain(self, stand_in, line, hello, allowed, plain):
        stand_in.max_tables = allowed
        await line.reply(hello, SIX_TABLES)
        assert [shown.plain for shown in stand_in.shown] == plain
        assert re.findall(r"r(\d)x", " ".join(stand_in.texts())) == list("012345")

    async def test_text_that_json_swells_still_fits_a_card(self, stand_in, line, hello):
        await line.reply(hello, '"' * 9000)
        assert [shown.plain for shown in stand_in.shown] == [False, False]

    async def test_rich_text_keeps_its_links_pictures_and_other_mentions(self, stand_in, line):
        at = [{"tag": "at", "user_id": f"@_user_{n}"} for n in (1, 10)]
        link = {"tag": "a", "text": "plan", "href": "https://example.com/p"}
        rows = [[at[0], {"tag": "text", "text": " ask "}, at[1]], [link, {"tag": "img", "image_key": "img_1"}]]
        people = [("@_user_1", BOT, "Deskhand"), ("@_user_10", stand_in.colleague, "Theo")]
        mentions = [{"key": key, "id": {"open_id": person}, "name": name} for key, person, name in people]
        stand_in.message("post", {"title": "", "content": rows}, stand_in.owner, mentions=mentions)
        heard = await line.hears("ask @Theo\nplan (https://example.com/p)")
        assert (heard.addressed, heard.files[0].reference) == (True, "om_0/resources/img_1?type=image")

    async def test_replies_and_presses_stay_in_their_thread(self, stand_in, line):
        stand_in.say("more", chat=stand_in.group, thread=stand_in.say("first", chat=stand_in.group))
        first, more = await line.hears("first"), await line.hears("more")
        await line.reply(more, "Well?", [Button(label="Approve", says="yes a1")])
        stand_in.press(stand_in.shown[0], "Approve", stand_in.owner)
        assert first.place == more.place == (await line.hears("yes a1")).place

    async def test_a_direct_reply_to_an_earlier_message_is_marked_as_one(self, stand_in, line):
        stand_in.say("yes", thread=stand_in.say("first"))
        assert [(await line.hears(text)).is_reply for text in ("first", "yes")] == [False, True]

    async def test_the_answer_to_a_recalled_message_goes_to_its_group(self, stand_in, line):
        stand_in.say("oops", chat=stand_in.group)
        stand_in.chat_of.clear()
        await line.reply(await line.hears("oops"), "Here.")
        assert [(shown.chat, shown.thread) for shown in stand_in.shown] == [(stand_in.group, "")]

    async def test_a_refused_token_is_replaced_for_the_next_try(self, stand_in, line, hello):
        stand_in.token = "t-second"
        with pytest.raises(TryLaterError):
            await line.reply(hello, "Once.")
        await line.reply(hello, "Once.")
        assert stand_in.texts() == ["Once."]

    async def test_lark_speaks_the_same_protocol(self, stand_in):
        stand_in.platform = "lark"
        lark = connect(stand_in)
        assert (await lark.check(), await lark.person_name(stand_in.owner)) == ("Deskhand", "Mara")
        await lark.close()
