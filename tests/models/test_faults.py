"""Error answers, worded as the providers word them."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx2
import pytest

from deskhand.core.errors import DeskhandError
from deskhand.models.errors import ContextOverflowError, PassingError, RejectedError
from deskhand.models.faults import diagnose
from deskhand.models.providers import Endpoint


def diagnosis(status, body, **headers):
    text = body if isinstance(body, str) else json.dumps(body)
    response = httpx2.Response(status, text=text, headers=headers, request=httpx2.Request("POST", "http://127.0.0.1"))
    error = httpx2.HTTPStatusError("", request=response.request, response=response)
    return diagnose(error, "a:b", Endpoint("a", "chat", "http://127.0.0.1"))


@pytest.mark.parametrize(
    ("message", "window"),
    [
        ("This model's maximum context length is 32768 tokens. However, you requested 40000 tokens", 32768),
        ("'max_tokens' is too large: 8192. This model's maximum context length is 16384 tokens", 16384),
        ("prompt is too long: 215000 tokens > 200000 maximum", 200_000),
        ("input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000", 200_000),
        ("The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576),
        ("request (5000 tokens) exceeds the available context size (4096 tokens)", 4096),
        ("This model's maximum prompt length is 131072 but the request contains 150000 tokens.", 131_072),
        ("Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32768),
        ("Your request exceeded model token limit: 262144", 262_144),
        ("Range of input length should be [1, 129024]", 129_024),
        ("The model is loaded with context length of only 8,192 tokens", 8192),
        ("Input tokens exceed the configured limit of 272000 tokens.", 272_000),
        ("Your input exceeds the context window of this model.", None),
        ("Input is too long for requested model.", None),
        ("Prompt 超长", None),
    ],
)
def test_an_overflow_gives_its_window(message, window):
    error = diagnosis(400, {"error": {"message": message}})
    assert (type(error), error.window) == (ContextOverflowError, window)


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (429, {"error": {"message": "Over your quota", "code": "insufficient_quota"}}, DeskhandError, "no credit"),
        (400, {"error": {"message": "Your credit balance is too low"}}, DeskhandError, "no credit"),
        (429, {"error": {"code": "1113", "message": "余额不足或无可用资源包"}}, DeskhandError, "no credit"),
        (400, [{"error": {"message": "API key not valid."}}], DeskhandError, "API key for a:b was refused"),
        (403, {"message": "Not in your region"}, DeskhandError, "403: Not in your region"),
        (404, {"detail": "Not Found"}, DeskhandError, "Check the model's name"),
        (301, "", DeskhandError, "provider's address"),
        (429, {"message": "Too many tokens, please wait. Reduce the length of prompts."}, PassingError, "rate limited"),
        (502, "<html><title>Bad\ngateway</title>" + "x" * 9000, PassingError, "502: Bad gateway)"),
        (529, {"error": "Overloaded " * 500}, PassingError, "529: Overloaded"),
        (500, {"error": {"message": "image input is not supported"}}, RejectedError, "image input"),
        (422, {"detail": [{"msg": "Field required"}]}, RejectedError, "422: Field required"),
        (400, {"error": {}}, RejectedError, "refused the request"),
    ],
)
def test_an_answer_becomes_one_short_line(status, body, kind, words):
    error = diagnosis(status, body)
    assert type(error) is kind
    assert words in str(error)
    assert len(str(error).splitlines()[0]) == len(str(error)) < 500


def test_every_way_of_naming_a_wait():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert diagnosis(429, "", **{"retry-after": soon}).wait == pytest.approx(3600, abs=120)
    assert diagnosis(429, "", **{"retry-after-ms": "1500", "retry-after": "2"}).wait == 1.5
    assert diagnosis(429, {"error": {"details": [{"retryDelay": "41s"}]}}).wait == 41
    assert diagnosis(429, "", **{"retry-after": "soon"}).wait is None


def test_our_own_bugs_are_not_blamed_on_the_server():
    assert diagnose(KeyError("x"), "a:b", Endpoint("a", "chat", "")) is None
