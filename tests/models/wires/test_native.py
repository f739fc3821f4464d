"""What is particular to Anthropic, Responses, Gemini and Ollama."""

import json

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from deskhand.core.errors import DeskhandError
from deskhand.core.messages import ToolSpec
from tests.support.gateways import HELLO, READ, answered, picture
from tests.support.loopback import Http, Loopback, sse
from tests.support.model_server import Say, call, refusal
from tests.support.native_servers import SIGNATURE, call_block, message_events, text_block, thinking_block

THOUGHTFUL = Say(calls=[call("list_files")], reasoning="Look first.")


async def test_anthropic_gets_its_blocks_back_in_order_and_results_first(bench, connect):
    redacted = {"type": "redacted_thinking", "data": "sealed"}
    first, second = call_block(call("read_file", path="a")), call_block(call("list_files"))
    blocks = [
        thinking_block("One"),
        (redacted, []),
        text_block("So:"),
        first,
        thinking_block("Two"),
        text_block(" "),
        second,
    ]
    usage = {"input_tokens": 10, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90}
    events = [*message_events(blocks, "tool_use", usage), {"type": "message_stop"}]
    server = connect("anthropic", sse(*events, named=True), "Done.")

    reply = await bench.ask()
    assert (reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.cache_write_tokens) == (1000, 900, 90)
    await bench.ask(HELLO, *answered(reply, pictures=(picture(),)), HELLO)

    _, assistant, user = server.requests[1]["messages"]
    assert assistant["content"] == [
        {"type": "thinking", "thinking": "One", "signature": SIGNATURE},
        redacted,
        {"type": "text", "text": "So:"},
        {"type": "tool_use", "id": reply.calls[0].id, "name": "read_file", "input": {"path": "a"}},
        {"type": "thinking", "thinking": "Two", "signature": SIGNATURE},
        {"type": "tool_use", "id": reply.calls[1].id, "name": "list_files", "input": {}},
    ]
    assert [block["type"] for block in user["content"]] == ["tool_result", "tool_result", "text"]
    assert user["content"][0]["content"][1]["type"] == "image"


@pytest.mark.parametrize(
    ("route", "complaint"),
    [
        ("anthropic", "messages.1.content.0: Invalid `signature` in `thinking` block"),
        ("responses", "The encrypted content for item rs_1 could not be verified."),
        ("gemini", "Corrupted thought signature."),
    ],
)
async def test_refused_reasoning_is_left_out_from_then_on(bench, connect, route, complaint):
    server = connect(route, THOUGHTFUL)
    history = [HELLO, *answered(await bench.ask())]
    server.always = lambda body: refusal(400, complaint) if SIGNATURE in json.dumps(body) else "Done."
    for _ in range(2):
        assert (await bench.ask(*history)).text == "Done."
    assert len(server.requests) == 4


async def test_cache_breakpoints_follow_the_history(bench, connect):
    direct, cloud = connect("anthropic", "Hi."), connect("bedrock", call("list_files"), "Done.")
    await bench.ask(model="anthropic:stand-in")
    await bench.ask(HELLO, *answered(await bench.ask()))
    assert direct.requests[0]["cache_control"] == direct.requests[0]["system"][0]["cache_control"]
    assert ["cache_control" in str(message) for message in cloud.requests[1]["messages"]] == [False, False, True]


@pytest.mark.parametrize(
    ("route", "event"),
    [
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        (
            "responses",
            {"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Overloaded"}}},
        ),
        ("responses", {"type": "error", "code": "server_error", "message": "Overloaded"}),
        ("gemini", {"error": {"code": 503, "message": "Overloaded"}}),
    ],
)
async def test_an_error_inside_the_stream_is_retried(bench, connect, route, event):
    connect(route, sse(event, named=route != "gemini"), "Through.")
    assert (await bench.ask()).text == "Through."
    assert "Overloaded" in bench.notices[0]


@pytest.mark.parametrize(
    ("route", "events"),
    [
        ("anthropic", message_events([text_block("No")], "refusal", {})),
        (
            "responses",
            [{"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}}],
        ),
        ("gemini", [{"promptFeedback": {"blockReason": "SAFETY"}}]),
        ("gemini", [{"candidates": [{"finishReason": "RECITATION"}]}]),
    ],
)
async def test_a_withheld_reply_fails_at_once(bench, connect, route, events):
    connect(route, sse(*events, named=route != "gemini"))
    with pytest.raises(DeskhandError, match="declined to answer"):
        await bench.ask()


async def test_reasoning_without_encrypted_content_is_dropped_with_its_successors_id(bench, connect):
    items = [
        {"type": "reasoning", "id": "rs_1"},
        {"type": "function_call", "id": "fc_1", "name": "list_files", "arguments": ""},
    ]
    server = connect("responses", sse({"type": "response.completed", "response": {"output": items}}), "Done.")
    await bench.ask(HELLO, *answered(await bench.ask()))
    assert [item.get("id") for item in server.requests[1]["input"]] == [None] * 3
    assert server.requests[1]["include"] == ["reasoning.encrypted_content"]


async def test_a_response_that_used_its_whole_limit_is_cut_whatever_its_status(bench, connect):
    connect("responses", Say("It goes on and", tokens=(10, 8192)))
    assert (await bench.ask()).cut


async def test_gemini_loses_only_the_tool_that_cannot_be_converted(bench, connect):
    server = connect("gemini")
    server.always = "Done."
    remote = ToolSpec("remote", "Far.", {"type": "object", "properties": {"a": {"$ref": "https://example.com/a"}}})
    await bench.ask(tools=[READ, remote])
    assert "remote" in bench.notices[0]
    await bench.ask(tools=[READ, remote])
    assert not bench.notices
    assert [each["name"] for each in server.requests[1]["tools"][0]["functionDeclarations"]] == ["read_file"]


async def test_ollama_is_told_the_size_that_is_budgeted_for(bench, connect):
    server = connect("ollama", "Hi.")
    await bench.ask()
    assert server.requests[0]["options"]["num_ctx"] == bench.gateway.profile(bench.model).window == 32_768


@pytest.mark.parametrize("route", ["vertex", "vertex-claude"])
async def test_vertex_signs_in_with_a_service_account(bench, connect, route, tmp_path, monkeypatch):
    answers = [Http(400, {"error": "invalid_grant"}), Http(200, {"access_token": "fresh-token", "expires_in": 3600})]
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with Loopback(lambda _: answers.pop(0)) as tokens:
        account = {"type": "service_account", "client_email": "a@example.com", "project_id": "p"}
        (file := tmp_path / "account.json").write_text(
            json.dumps(account | {"private_key": key.decode(), "token_uri": tokens.origin})
        )
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file))
        server = connect(route, "One.", "Two.", api_key=None)
        with pytest.raises(DeskhandError, match=r"Signing in .* invalid_grant"):
            await bench.ask()
        await bench.ask()
        await bench.ask()
    assert [each.headers["authorization"] for each in server.received] == ["Bearer fresh-token"] * 2
