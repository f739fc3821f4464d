"""DingTalk's robot API and Stream mode on loopback."""

import json
from urllib.parse import urlsplit

from tests.support.chat import Shown, form_of
from tests.support.chat_socket import LOST, SocketStandIn
from tests.support.loopback import Http

CLIENT, SECRET, TOKEN = "ding-for-tests", "dingtalk-secret-for-tests", "dingtalk-token"
MESSAGES = "/v1.0/im/bot/messages/get"


def _error(code, status=400):
    return Http(status, {"code": code, "message": "不行", "requestid": "1"})


_FAULTS = {
    None: Http(200, {"processQueryKey": "sent"}),
    "refuse": _error("invalid.openConversationId"),
    "markup": _error("invalidParameter.msgParam.invalid"),
    "busy": _error("Forbidden.AccessDenied.QpsLimitForApi", 403),
    "lost": LOST,
}


class DingTalkServer(SocketStandIn):
    platform = "dingtalk"
    owner, colleague, group = "0101", "0102", "cidSales/team=="
    has_threads = has_buttons = hears_unaddressed = False

    def __init__(self):
        super().__init__()
        self.values = {"client_id": CLIENT, "client_secret": SECRET, "api_url": self.origin, "upload_url": self.origin}
        self.wrong_values = {"client_secret": "some-other-secret"}
        self.answers = {}

    def frame(self, topic, data):
        identity = f"frame{next(self._numbers)}"
        kind, headers = "CALLBACK" if topic == MESSAGES else "SYSTEM", {"messageId": identity, "topic": topic}
        self.emit(json.dumps({"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}))
        return identity

    def message(self, sender, **fields):
        author = {"senderStaffId": sender, "senderId": f"$:LWCP_v1:${sender}"}
        author["senderNick"] = "Mara" if sender == self.owner else "Theo"
        where = {"conversationType": "1", "conversationId": "cidDirect", "senderCorpId": "c1", "chatbotCorpId": "c1"}
        return self.frame(MESSAGES, {"msgId": "msg0"} | author | where | fields)

    def push(self, said):
        fields = {"msgtype": "text", "text": {"content": f" {said.text}"}}
        if said.file:
            self.files[f"code{said.number}"] = said.file
            fields = {"msgtype": "file", "content": {"downloadCode": f"code{said.number}", "fileName": said.file[0]}}
        if not said.direct:
            fields |= {"conversationType": "2", "conversationId": said.chat, "conversationTitle": "Sales team"}
        if said.direct or said.mention:
            self.message(said.sender, msgId=f"msg{said.number}", **fields)

    def converse(self, socket):
        if socket.request.path == "/connect?ticket=a%2Bticket":
            self.admit(socket)
            for answer in map(json.loads, socket):
                self.answers[answer["headers"]["messageId"]] = (answer["code"], json.loads(answer["data"]))

    def answer(self, received):
        match urlsplit(received.path).path.split("/")[1:]:
            case ["v1.0", "oauth2", "accessToken"]:
                right = received.body == {"appKey": CLIENT, "appSecret": SECRET}
                return (
                    Http(200, {"accessToken": TOKEN, "expireIn": 7200}) if right else _error("invalidClientIdOrSecret")
                )
            case ["v1.0", "gateway", "connections", "open"] if received.body["clientSecret"] == SECRET:
                assert received.body["subscriptions"] == [{"type": "CALLBACK", "topic": MESSAGES}]
                return Http(200, {"endpoint": f"{self.socket_url}/connect", "ticket": "a+ticket"})
            case ["media", "upload"] if received.path.endswith(f"?access_token={TOKEN}"):
                self.files[key := f"@media{next(self._numbers)}"] = form_of(received)["media"]
                return Http(200, {"errcode": 0, "errmsg": "ok", "media_id": key})
            case ["files", code]:
                return Http(200, self.files[code][1])
            case ["v1.0", "robot", *path] if received.headers.get("x-acs-dingtalk-access-token") == TOKEN:
                return self._robot(path, received.body)
        return _error("InvalidAuthentication")

    def _robot(self, path, body):
        assert body["robotCode"] == CLIENT
        if path == ["messageFiles", "download"]:
            return Http(200, {"downloadUrl": f"{self.origin}/files/{body['downloadCode']}"})
        if path == ["groupMessages", "send"]:
            chat = body["openConversationId"]
        elif (chat := body["userIds"][0]) not in (self.owner, self.colleague):
            return Http(200, {"processQueryKey": "sent", "invalidStaffIdList": [chat]})
        if len(body["msgParam"].encode()) > 15_000:
            return _error("invalidParameter.msgParam.tooLong")
        match body["msgKey"], json.loads(body["msgParam"]):
            case "sampleMarkdown", {"title": title, "text": text} if title:
                return _FAULTS[self.show(Shown(chat, text))]
            case "sampleText", {"content": text}:
                return _FAULTS[self.show(Shown(chat, text, plain=True))]
            case "sampleFile", {"mediaId": key, "fileName": name, "fileType": kind} if name.endswith(f".{kind}"):
                return _FAULTS[self.show(Shown(chat, file=(name, self.files[key][1])))]
        return _FAULTS["markup"]
