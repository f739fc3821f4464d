"""Strict stand-ins for the other wire formats. They take the same replies as `ModelServer`."""

import base64
import json
import struct
import zlib

from tests.support.loopback import Http, Stream, sse
from tests.support.model_server import ModelServer, halves, is_json_object, refusal

SIGNATURE = base64.b64encode(b"\xfb\xff\xfe signed").decode()
"""Its `+` and `/` would not survive the URL-safe alphabet."""


class ResponsesServer(ModelServer):
    path = "(/openai)?/v1/responses"

    def check(self, body):
        assert body["store"] is False, "the conversation would be stored"
        items = body["input"]
        calls = [item["call_id"] for item in items if item.get("type") == "function_call"]
        results = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        assert calls == results, "calls and results are not paired"
        assert len(set(calls)) == len(calls), "an id repeats"
        for position, item in enumerate(items):
            if item.get("type") == "reasoning":
                assert item.get("encrypted_content") == SIGNATURE, "reasoning lacks its encrypted content"
                assert any(each.get("id") for each in items[position + 1 : position + 2]), "reasoning has no successor"
            elif item.get("id"):
                assert items[position - 1].get("id"), "an item came without its reasoning"
            if item.get("type") == "function_call":
                assert is_json_object(item["arguments"]), "arguments are not JSON"

    def stream(self, say, read, written):
        events = [{"type": "response.reasoning_summary_text.delta", "delta": half} for half in halves(say.reasoning)]
        events += [{"type": "response.output_text.delta", "delta": half} for half in halves(say.text)]
        items = [{"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}] * bool(
            say.reasoning
        )
        if say.text:
            content = [{"type": "output_text", "text": say.text, "annotations": [], "logprobs": []}]
            items.append(
                {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
            )
        for index, each in enumerate(say.calls):
            items.append(
                {
                    "type": "function_call",
                    "id": f"fc_{index}",
                    "call_id": "c",
                    "name": each.name,
                    "arguments": each.text,
                }
            )
        response = {"output": items, "usage": {"input_tokens": read, "output_tokens": written}}
        events.append({"type": "response.incomplete" if say.cut else "response.completed", "response": response})
        return sse(*events, named=True)


class AnthropicServer(ModelServer):
    path = r"/v1/messages|/v1/projects/p/locations/global/publishers/anthropic/models/[^/]+:streamRawPredict"

    def listing(self):
        return Http(200, {"data": [{"id": "stand-in"}, {"id": "qwen3-32b"}], "has_more": False})

    def overflow(self, tokens):
        message = f"prompt is too long: {tokens} tokens > {self.context_limit} maximum"
        return Http(400, {"type": "error", "error": {"type": "invalid_request_error", "message": message}})

    def check(self, body):
        assert body["max_tokens"], "there is no output limit"
        assert json.dumps(body).count("cache_control") <= 4, "there are too many cache breakpoints"
        called = []
        for position, message in enumerate(body["messages"]):
            blocks = message["content"]
            assert message["role"] == ("user", "assistant")[position % 2], "roles do not alternate"
            answered = [block.get("tool_use_id") for block in blocks]
            assert answered[: len(called)] == called, "results do not lead the next message"
            assert not any(answered[len(called) :]), "a result follows no call"
            assert all(block["text"].strip() for block in blocks if block["type"] == "text"), "a text block is blank"
            assert all(b["signature"] == SIGNATURE for b in blocks if b["type"] == "thinking"), "Invalid `signature`"
            called = [block["id"] for block in blocks if block["type"] == "tool_use"]
        assert not called, "calls have no result"

    def stream(self, say, read, written):
        blocks = [thinking_block(say.reasoning)] if say.reasoning else []
        blocks += [text_block(say.text)] if say.text else []
        blocks += map(call_block, say.calls)
        reason = "max_tokens" if say.cut else "tool_use" if say.calls else "end_turn"
        return self.encode(message_events(blocks, reason, {"input_tokens": read}, written))

    def encode(self, events):
        return sse(*events, named=True)


def thinking_block(text):
    deltas = [{"type": "thinking_delta", "thinking": half} for half in halves(text)]
    return {"type": "thinking", "thinking": ""}, [*deltas, {"type": "signature_delta", "signature": SIGNATURE}]


def text_block(text):
    return {"type": "text", "text": ""}, [{"type": "text_delta", "text": half} for half in halves(text)]


def call_block(call):
    deltas = [{"type": "input_json_delta", "partial_json": half} for half in halves(call.text)]
    return {"type": "tool_use", "id": "toolu_1", "name": call.name, "input": {}}, deltas


def message_events(blocks, reason, usage, written=1):
    events = [{"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}]
    for index, (opening, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": opening})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    # `message_stop` is left to the tests that care, so that in every format the last event is the one that ends it.
    return [*events, {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": written}}]


class BedrockServer(AnthropicServer):
    path = r"/model/[^/]+/invoke-with-response-stream"

    def encode(self, events):
        return Stream([self._frame(event) for event in events], "application/vnd.amazon.eventstream")

    def _frame(self, event):
        payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
        fields = {b":event-type": b"chunk", b":message-type": b"event", b":content-type": b"application/json"}
        headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in fields.items())
        prelude = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
        message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
        return message + struct.pack(">I", zlib.crc32(message))


class GeminiServer(ModelServer):
    path = r"/v1beta(1/projects/p/locations/global/publishers/google)?/models/[^/]+:streamGenerateContent\?alt=sse"

    def listing(self):
        methods = {"stand-in": "generateContent", "qwen3-32b": "generateContent", "embedder": "embedContent"}
        return Http(
            200, {"models": [{"name": f"models/{n}", "supportedGenerationMethods": [m]} for n, m in methods.items()]}
        )

    def overflow(self, tokens):
        return refusal(
            400,
            f"The input token count ({tokens}) exceeds the maximum number of tokens allowed ({self.context_limit}).",
        )

    def check(self, body):
        called = []
        for turn in body["contents"]:
            answered = [part["functionResponse"]["name"] for part in turn["parts"] if "functionResponse" in part]
            assert answered == called, "calls and results are not paired"
            assert not called or len(turn["parts"]) == len(called), "results share their turn"
            calls = [part for part in turn["parts"] if "functionCall" in part]
            for first in calls[:1]:
                assert first.get("thoughtSignature") in (SIGNATURE, "skip_thought_signature_validator"), "unsigned call"
            called = [part["functionCall"]["name"] for part in calls]
        assert not called, "calls have no result"

    def stream(self, say, read, written):
        parts = [{"text": half, "thought": True} for half in halves(say.reasoning)]
        parts += [{"text": half} for half in halves(say.text)]
        for index, each in enumerate(say.calls):
            signed = {} if index else {"thoughtSignature": SIGNATURE}
            parts.append({"functionCall": {"name": each.name, "args": each.arguments}} | signed)
        events = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts]
        usage = {"promptTokenCount": read, "candidatesTokenCount": written}
        return sse(
            *events, {"candidates": [{"finishReason": "MAX_TOKENS" if say.cut else "STOP"}], "usageMetadata": usage}
        )


class OllamaServer(ModelServer):
    path = "/api/chat"

    def answer(self, received):
        if received.path == "/api/show":
            details = {"general.architecture": "qwen3", "qwen3.context_length": self.context_limit or 262_144}
            return Http(200, {"model_info": details, "capabilities": ["completion", "tools", "vision"]})
        return super().answer(received)

    def listing(self):
        return Http(200, {"models": [{"name": "stand-in"}, {"name": "qwen3-32b"}]})

    def overflow(self, tokens):
        self.violations.append("the prompt was cut in silence")
        return refusal(500)

    def check(self, body):
        assert body["options"]["num_ctx"], "there is no context size"
        called = []
        for message in body["messages"]:
            if message["role"] == "tool":
                assert called[:1] == [message["tool_name"]], "a result follows no call"
                called.pop(0)
                continue
            assert not called, "calls have no result"
            functions = [call["function"] for call in message.get("tool_calls", ())]
            assert all(isinstance(function["arguments"], dict) for function in functions), "arguments are no object"
            called = [function["name"] for function in functions]

    def stream(self, say, read, written):
        messages = [{"thinking": half} for half in halves(say.reasoning)]
        messages += [{"content": half} for half in halves(say.text)]
        messages += [{"tool_calls": [{"function": {"name": c.name, "arguments": c.arguments}}]} for c in say.calls]
        end = {
            "done": True,
            "done_reason": "length" if say.cut else "stop",
            "prompt_eval_count": read,
            "eval_count": written,
        }
        events = [*({"message": message, "done": False} for message in messages), end]
        return Stream(
            [json.dumps(event, ensure_ascii=False).encode() + b"\n" for event in events], "application/x-ndjson"
        )
