import pytest

from deskhand.chat.interface import NotSentError, RemoteFile
from tests.support.chat import until
from tests.support.chat_contract import PlatformContract
from tests.support.slack import BOT, SlackServer


class TestSlack(PlatformContract):
    server = SlackServer

    async def test_bots_and_edits_are_acknowledged_and_not_heard(self, stand_in, line):
        event = {"type": "message", "user": "U1", "channel": "DU1", "ts": "1.1", "text": "x"}
        for odd in ({"user": BOT}, {"bot_id": "B1"}, {"subtype": "channel_join"}, {"edited": {}}):
            stand_in.envelope("events_api", {"event": event | odd})
        linked = "see <https://example.com/a?b=1&amp;c=2> <mailto:jo@example.com|jo@example.com> <#C1|sales>"
        stand_in.envelope("events_api", {"event": event | {"text": linked}})
        await until(lambda: not stand_in.unacknowledged)
        assert [message.text for message in line.messages] == [
            "see https://example.com/a?b=1&c=2 jo@example.com #sales"
        ]

    async def test_the_token_goes_to_no_other_host(self, stand_in, line):
        with pytest.raises(NotSentError, match="another service"):
            await line.connection.download(
                RemoteFile(name="a", reference=f"http://localhost:{stand_in.port}/download/F")
            )
