"""Anthropic's Messages API: at Anthropic, on Bedrock and Vertex, and at the servers that imitate it."""

from collections.abc import AsyncGenerator, Callable
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import anthropic

from deskhand.core.messages import Call, Picture, Reply, Request, ToolResult, UserMessage
from deskhand.models.draft import Draft, DraftCall
from deskhand.models.errors import no_aws_libraries
from deskhand.models.profiles import Target, family_of
from deskhand.models.wires.wire import NOTHING, Json, Wire, arguments_of, joined, own_parts

_CACHE = {"type": "ephemeral"}
_THINKING = ("thinking", "redacted_thinking")


class AnthropicWire(Wire):
    @cached_property
    def _client(self) -> anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex:
        endpoint = self.endpoint
        if endpoint.cloud == "vertex":
            return anthropic.AsyncAnthropicVertex(
                base_url=f"{endpoint.url}/v1",
                region=endpoint.region,
                project_id=endpoint.project,
                credentials=self.google.credentials,
                **self.sdk_options,
            )
        if endpoint.cloud == "bedrock":
            if not find_spec("botocore"):
                raise no_aws_libraries()
            keys: Json = {"api_key": endpoint.key} if endpoint.key else dict(endpoint.aws)
            return anthropic.AsyncAnthropicBedrock(
                base_url=endpoint.url, aws_region=endpoint.region, **keys, **self.sdk_options
            )
        # Given no key, the SDK would send the user's Anthropic key to whatever server this is.
        key = endpoint.key or "none"
        return anthropic.AsyncAnthropic(base_url=endpoint.url.removesuffix("/v1"), api_key=key, **self.sdk_options)

    def user(self, message: UserMessage) -> list[Json]:
        return [{"role": "user", "content": _content(message.text, message.pictures)}]

    def reply(self, reply: Reply, target: Target) -> list[Json]:
        if own := own_parts(reply, target):
            calls = iter(reply.calls)
            content = [_call(next(calls)) if block["type"] == "tool_use" else block for block in own]
        else:
            content = [*(_content(reply.text, ()) if reply.text or not reply.calls else []), *map(_call, reply.calls)]
        return [{"role": "assistant", "content": content}]

    def result(self, result: ToolResult) -> list[Json]:
        block: Json = {"type": "tool_result", "tool_use_id": result.call.id}
        block["content"] = _content(result.text, result.pictures)
        return [{"role": "user", "content": [block | {"is_error": True} if result.failed else block]}]

    def body(self, request: Request, target: Target) -> Json:
        messages = joined(self.history(request, target), "content")
        # Anthropic moves the breakpoint along by itself, which leaves the history's bytes alone. Others need it marked.
        automatic = self.endpoint.provider == "anthropic" and "cache_control" not in target.refused
        if messages and not automatic:
            *blocks, last = messages[-1]["content"]
            messages[-1] = messages[-1] | {"content": [*blocks, last | {"cache_control": _CACHE}]}
        tools = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in request.tools]
        thinks = request.tools and family_of(target.name).adaptive_thinking
        return {
            "model": target.name,
            "stream": True,
            "thinking": {"type": "adaptive"} if thinks else None,
            "cache_control": _CACHE if automatic and request.tools else None,
            "tools": tools or None,
            "system": [{"type": "text", "text": request.system, "cache_control": _CACHE}] if request.system else None,
            "messages": messages,
            "max_tokens": target.profile.max_output,
        }

    async def send(self, body: Json, target: Target) -> AsyncGenerator[Json]:
        if self.endpoint.cloud == "vertex":
            await self.google.renew()
        kind = anthropic.AsyncStream[Any]
        async with await self._client.post(
            "/v1/messages", body=body, cast_to=object, stream=True, stream_cls=kind
        ) as events:
            async for event in events:
                yield event

    def reader(self, draft: Draft) -> Callable[[Json], None]:
        return _Reader(draft).read

    async def models(self) -> list[str]:
        listing: Any = await self._client.get("/v1/models?limit=1000", cast_to=object)
        return [model["id"] for model in listing["data"]]


def _content(text: str, pictures: tuple[Picture, ...]) -> list[Json]:
    sources = ({"type": "base64", "media_type": picture.media_type, "data": picture.base64} for picture in pictures)
    images = [{"type": "image", "source": source} for source in sources]
    return [{"type": "text", "text": text if text.strip() else NOTHING}, *images]


def _call(call: Call) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.tool, "input": arguments_of(call)}


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._blocks: dict[int, Json] = {}
        self._calls: dict[int, DraftCall] = {}
        self._usage: dict[str, int] = {}

    def read(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                self._open(event["index"], event["content_block"])
            case "content_block_delta":
                self._extend(event["index"], event["delta"])
            case "message_delta":
                self._count(event.get("usage"))
                if reason := event["delta"].get("stop_reason"):
                    self._end(reason)

    def _open(self, index: int, block: Json) -> None:
        if block["type"] == "tool_use":
            self._calls[index] = self._draft.open_call(block["name"], block.get("input"))
            block = {"type": "tool_use"}
        self._blocks[index] = block
        self._draft.write(block.get("text") or "")

    def _extend(self, index: int, delta: Json) -> None:
        if index in self._calls:
            self._calls[index].add(delta.get("partial_json"))
            return
        block = self._blocks[index]
        for key in ("text", "thinking", "signature"):
            if key in delta:
                block[key] = (block.get(key) or "") + delta[key]
        self._draft.write(delta.get("text", ""))
        self._draft.reasoning += delta.get("thinking", "")

    def _count(self, usage: Json | None) -> None:
        self._usage |= {name: count for name, count in (usage or {}).items() if count}
        cached, written = (self._usage.get(f"cache_{kind}_input_tokens", 0) for kind in ("read", "creation"))
        self._draft.count(
            input_tokens=self._usage.get("input_tokens", 0) + cached + written,
            cached_tokens=cached,
            cache_write_tokens=written,
            output_tokens=self._usage.get("output_tokens"),
        )

    def _end(self, reason: str) -> None:
        draft = self._draft
        draft.ended = True
        draft.cut = reason in ("max_tokens", "model_context_window_exceeded", "pause_turn")
        if reason == "refusal":
            draft.refusal = "its safety system stopped it"
        # Blank text is refused when it comes back, and so is a message that ends in thinking.
        blocks = [block for block in self._blocks.values() if block["type"] != "text" or block["text"].strip()]
        while blocks and blocks[-1]["type"] in _THINKING:
            blocks.pop()
        if any(block["type"] in _THINKING for block in blocks):
            draft.private = blocks


WIRE = AnthropicWire
