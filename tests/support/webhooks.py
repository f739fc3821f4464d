"""The four group webhooks on loopback. Each checks its signature and its limits, and answers in its own way."""

import base64
import hashlib
import hmac
import time
from urllib.parse import parse_qsl, urlsplit

from tests.support.chat import Shown, StandIn, form_of
from tests.support.loopback import Http, Loopback

KEY, SECRET = "webhook-key-for-tests", "SECsigning-secret"
PATHS = {
    "slack-webhook": f"/services/T1/B1/{KEY}",
    "feishu-webhook": f"/open-apis/bot/v2/hook/{KEY}",
    "dingtalk-webhook": f"/robot/send?access_token={KEY}",
    "wecom-webhook": f"/cgi-bin/webhook/send?key={KEY}",
}
_LOST = Http(502, "Bad Gateway")


def _signed(key, message=""):
    return base64.b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


def _coded(code):
    return Http(200, {"errcode": code, "errmsg": "refused" if code else "ok"})


class WebhookServer(StandIn, Loopback):
    def __init__(self, platform="wecom-webhook"):
        StandIn.__init__(self)
        Loopback.__init__(self)
        self.platform, self._media = platform, []
        signs = platform in ("feishu-webhook", "dingtalk-webhook")
        self.values = {"url": self.origin + PATHS[platform]} | ({"secret": SECRET} if signs else {})

    def answer(self, received):
        assert KEY in received.path
        return getattr(self, self.platform.removesuffix("-webhook"))(
            received, dict(parse_qsl(urlsplit(received.path).query))
        )

    def slack(self, received, query):
        fault = self.show(Shown("", received.body["text"]))
        answers = {None: Http(200, "ok"), "refuse": Http(404, "no_service"), "busy": Http(429), "lost": _LOST}
        return answers[fault]

    def feishu(self, received, query):
        body, plain = received.body, received.body["msg_type"] == "text"
        text = body["content"]["text"] if plain else body["card"]["body"]["elements"][0]["content"]
        if (
            body["sign"] != _signed(f"{body['timestamp']}\n{SECRET}")
            or abs(int(body["timestamp"]) - time.time()) > 3600
        ):
            return Http(200, {"code": 19021, "msg": "sign match fail"})
        if len(received.raw) > 20_000 or text.count("\n| --- ") > 5:
            return Http(200, {"code": 11310, "msg": "card too large"})
        fault = self.show(Shown("", text, plain=plain))
        codes = {None: 0, "refuse": 19001, "busy": 11232, "markup": 11246}
        return _LOST if fault == "lost" else Http(200, {"code": codes[fault], "msg": "said"})

    def dingtalk(self, received, query):
        fresh = abs(int(query["timestamp"]) / 1000 - time.time()) < 3600
        if not fresh or query["sign"] != _signed(SECRET, f"{query['timestamp']}\n{SECRET}"):
            return _coded(310000)
        assert received.body["markdown"]["title"]
        fault = self.show(Shown("", received.body["markdown"]["text"]))
        return _LOST if fault == "lost" else _coded({None: 0, "refuse": 300001, "busy": 410100}[fault])

    def wecom(self, received, query):
        if "upload_media" in received.path:
            assert query["type"] == "file"
            self._media.append(form_of(received)["media"])
            return Http(200, {"errcode": 0, "media_id": str(len(self._media) - 1)})
        if received.body["msgtype"] == "file":
            shown = Shown("", file=self._media[int(received.body["file"]["media_id"])])
        elif len((shown := Shown("", received.body["markdown_v2"]["content"])).text.encode()) > 4096:
            return _coded(40058)
        fault = self.show(shown)
        return _LOST if fault == "lost" else _coded({None: 0, "refuse": 93000, "busy": 45009}[fault])
