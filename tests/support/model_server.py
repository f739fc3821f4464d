"""A strict stand-in for an OpenAI-compatible server.

    from tests.support.model_server import Say, call, model_server

    def test_reads(model_server):                       # Sets OPENAI_BASE_URL, for child processes too.
        model_server.script(call("read_file", path="a.txt"), "It says hello.")
        ...                                             # Use the model `model_server.model`.
        assert model_server.requests[1]["messages"][-1]["role"] == "tool"

A reply is a string, a `call`, a list of calls, a `Say`, a `Held`, an `Http` such as `refusal(429)`, a raw `sse`
stream, or a function from the request's body to one of those. `script` queues replies, and `always` answers once the
queue is empty. Requests that offer no tools get `side`, use up nothing and are kept in `side_requests`.
"""

import asyncio
import json
import re
import threading
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from tests.support.loopback import Http, Loopback, Stream, sse


@dataclass
class ToolCall:
    name: str
    arguments: dict | str
    """A string is sent as it is, so it can be malformed."""

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments, ensure_ascii=False)


def call(tool, /, **arguments):
    return ToolCall(tool, arguments)


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    cut: bool = False
    tokens: tuple[int, int] | None = None
    """The input and output to report. By default, a quarter of the bytes."""


class Held:
    """A reply that does not begin until `release()`."""

    def __init__(self, reply="Released."):
        self.reply = reply
        self.requested = threading.Event()
        self.released = threading.Event()

    def release(self):
        self.released.set()

    async def reached(self):
        assert await asyncio.to_thread(self.requested.wait, 60), "the request never came"


def refusal(status, message="Refused by the stand-in.", code=None, **headers):
    """`refusal(429, retry_after=0)` is retried at once."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Http(status, {"error": {"message": message, "code": code}}, headers)


def cast(server, **scripts):
    """Each task follows the script that the last word of its goal names. Returns the requests by that word."""
    heard = defaultdict(list)

    def reply(body):
        heard[role := body["messages"][1]["content"].split()[-1]].append(body)
        return scripts[role][sum(message["role"] == "assistant" for message in body["messages"])]

    server.always = reply
    return heard


def chunk(finish=None, **delta):
    return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


class ModelServer(Loopback):
    model = "openai:stand-in"
    path = "/v1/chat/completions"

    def __init__(self, *replies, context_limit=None, tls=None):
        super().__init__(tls=tls)
        self.url = f"{self.origin}/v1"
        self.context_limit = context_limit
        """In tokens of four bytes. A longer request gets OpenAI's error."""
        self.always = None
        self.side = "A side answer."
        self.requests = []
        self.side_requests = []
        self.violations = []
        """Why requests were refused as malformed. The fixture fails the test if there are any."""
        self._queue = list(replies)
        self._lock = threading.Lock()

    def script(self, *replies):
        self._queue += replies
        return self

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "stand-in-key"}

    def answer(self, received):
        if received.method == "GET":
            return self.listing()
        if not re.fullmatch(self.path, received.path):
            return refusal(404, f"No route {received.path}")
        body = received.body
        with self._lock:
            side = not body.get("tools") or body.get("tool_choice") == "none"
            (self.side_requests if side else self.requests).append(body)
            try:
                self.check(body)
            except AssertionError as violation:
                self.violations.append(str(violation))
                return refusal(400, str(violation))
            tokens = len(json.dumps(body, ensure_ascii=False).encode()) // 4
            if self.context_limit and tokens > self.context_limit:
                return self.overflow(tokens)
            reply = self.side if side else self._queue.pop(0) if self._queue else self.always
        return self._render(reply, body, tokens)

    def _render(self, reply, body, tokens):
        match reply:
            case None:
                return refusal(400, "The stand-in has no reply left.")
            case Http() | Stream():
                return reply
            case Held():
                reply.requested.set()
                stream = self._render(reply.reply, body, tokens)
                return Stream([reply.released, *stream.pieces], stream.content_type, stream.broken)
            case str():
                return self._render(Say(reply), body, tokens)
            case ToolCall():
                return self._render([reply], body, tokens)
            case list():
                return self._render(Say(calls=reply), body, tokens)
            case Say():
                written = len(reply.text + "".join(each.text for each in reply.calls)) // 4 + 1
                return self.stream(reply, *(reply.tokens or (tokens, written)))
        return self._render(reply(body), body, tokens)

    def listing(self):
        return Http(200, {"object": "list", "data": [{"id": "stand-in"}, {"id": "qwen3-32b"}]})

    def overflow(self, tokens):
        message = (
            f"This model's maximum context length is {self.context_limit} tokens. "
            f"However, your messages resulted in {tokens} tokens."
        )
        return refusal(400, message, "context_length_exceeded")

    def check(self, body):
        assert body.get("stream"), "the request does not stream"
        assert body["messages"][-1]["role"] in ("user", "tool"), "the history ends with a reply"
        seen, unanswered = set(), []
        for message in body["messages"]:
            if message["role"] == "tool":
                assert message["tool_call_id"] in unanswered, f"the result {message['tool_call_id']} follows no call"
                unanswered.remove(message["tool_call_id"])
                continue
            assert not unanswered, f"the calls {unanswered} have no result"
            assert message.get("content") or message.get("tool_calls"), "a message is empty"
            for each in message.get("tool_calls", ()):
                assert re.fullmatch("[A-Za-z0-9]{9}", each["id"]), f"the id {each['id']} is not nine letters and digits"
                assert each["id"] not in seen, f"the id {each['id']} repeats"
                assert is_json_object(each["function"]["arguments"]), "arguments are not a JSON object in a string"
                seen.add(each["id"])
                unanswered.append(each["id"])
        assert not unanswered, f"the calls {unanswered} have no result"

    def stream(self, say, read, written):
        events = [chunk(role="assistant", content="")]
        events += [chunk(reasoning_content=half) for half in halves(say.reasoning)]
        events += [chunk(content=half) for half in halves(say.text)]
        for index, each in enumerate(say.calls):
            opening = {"index": index, "id": f"call_{index}", "type": "function", "function": {"name": each.name}}
            events.append(chunk(tool_calls=[opening]))
            events += [chunk(tool_calls=[{"index": index, "function": {"arguments": h}}]) for h in halves(each.text)]
        events.append(chunk("length" if say.cut else "tool_calls" if say.calls else "stop"))
        return sse(*events, {"choices": [], "usage": {"prompt_tokens": read, "completion_tokens": written}}, "[DONE]")


def is_json_object(text):
    try:
        return isinstance(json.loads(text), dict)
    except (TypeError, ValueError):
        return False


@pytest.fixture
def model_server(monkeypatch):
    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
    assert not server.violations
