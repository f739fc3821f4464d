import pytest
from click.testing import CliRunner

from deskhand.cli.wechat import wechat
from deskhand.core.errors import DeskhandError
from tests.support.wechat import TOKEN, WeChatServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("deskhand.chat.platforms.wechat.api._POLL_SECONDS", 0)
    with WeChatServer() as server:
        yield server


def sign_in(server, typed=""):
    return CliRunner().invoke(wechat, ["--api-url", server.origin], input=typed, catch_exceptions=False).output


def test_scanning_adds_the_channel_and_scanning_again_keeps_it(server):
    server.scans = [{"status": status} for status in ("wait", "need_verifycode", "scaned")]
    first = sign_in(server, "4821\n")
    assert ("█" in first, "Added wechat" in first, TOKEN in first) == (True, True, False)
    polls = [request.path for request in server.received if "get_qrcode_status" in request.path]
    assert [path.endswith("&verify_code=4821") for path in polls] == [False, False, True, False]
    assert "signed in again" in sign_in(server)


def test_an_expired_code_says_what_to_do(server):
    server.scans = [{"status": "expired"}]
    with pytest.raises(DeskhandError, match=r"expired.*again"):
        sign_in(server)
