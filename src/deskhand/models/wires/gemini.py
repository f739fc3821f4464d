"""Google's Gemini API, directly and on Vertex AI."""

import base64
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack
from contextvars import ContextVar
from functools import cached_property, partial

import httpx2
from google import genai
from google.genai import types

from deskhand.core.messages import Call, Picture, Reply, Request, ToolResult, UserMessage
from deskhand.models.draft import Draft
from deskhand.models.faults import ServerSaidError
from deskhand.models.profiles import Target
from deskhand.models.wires.wire import NOTHING, UNSIGNED, Json, Wire, arguments_of, joined, own_parts, pictures_caption
from deskhand.net.http import blocking_client

_BLOCKED = ("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY")
_cleanup: ContextVar[AsyncExitStack | None] = ContextVar("cleanup", default=None)


async def _close_later(response: httpx2.Response) -> None:
    """The SDK neither closes a stream that is left in the middle nor hands its response out, so it is caught here."""
    if cleanup := _cleanup.get():
        cleanup.push_async_callback(response.aclose)


class GeminiWire(Wire):
    @cached_property
    def _models(self) -> genai.models.AsyncModels:
        endpoint = self.endpoint
        options = types.HttpOptions(base_url=endpoint.url, headers=dict(endpoint.headers), httpx_async_client=self.http)
        # Never used, but the one that the SDK would make in its place fails on a malformed proxy variable.
        options.httpx_client = blocking_client(self.network)
        if _close_later not in self.http.event_hooks["response"]:
            self.http.event_hooks["response"].append(_close_later)
        if endpoint.cloud == "vertex":
            account: Json = {"project": endpoint.project, "location": endpoint.region}
            account["credentials"] = self.google.credentials
        else:
            options.api_version = "v1beta"  # Preview models are only there.
            account = {"api_key": endpoint.key or "none"}
        self._client = genai.Client(vertexai=endpoint.cloud == "vertex", http_options=options, **account)
        return self._client.aio.models

    def user(self, message: UserMessage) -> list[Json]:
        return [{"role": "user", "parts": _parts(message.text, message.pictures)}]

    def reply(self, reply: Reply, target: Target) -> list[Json]:
        own = own_parts(reply, target) or {}
        parts = _parts(reply.text, ()) if reply.text or not reply.calls else []
        if parts and "text" in own:
            parts[0]["thoughtSignature"] = own["text"]
        for position, call in enumerate(reply.calls):
            # Of calls made together, only the first is signed.
            signature = own.get(str(position)) or (UNSIGNED if position == 0 else None)
            part = {"functionCall": self._naming(call) | {"args": arguments_of(call)}}
            parts.append(part | {"thoughtSignature": signature} if signature else part)
        return [{"role": "model", "parts": parts}]

    def result(self, result: ToolResult) -> list[Json]:
        response = self._naming(result.call) | {"response": {"error" if result.failed else "output": result.text}}
        pictures = _parts(pictures_caption(result), result.pictures) if result.pictures else []
        return [{"role": "user", "parts": [{"functionResponse": response}, *pictures]}]

    def _naming(self, call: Call) -> Json:
        """Vertex pairs calls and results by their order, and refuses ids."""
        return {"name": call.tool} if self.endpoint.cloud else {"name": call.tool, "id": call.id}

    def body(self, request: Request, target: Target) -> Json:
        declarations = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
            for tool in request.tools
        ]
        return {
            "tools": [{"functionDeclarations": declarations}] if declarations else None,
            "systemInstruction": {"parts": [{"text": request.system}]} if request.system else None,
            "contents": [
                each for turn in joined(self.history(request, target), "parts") for each in _results_apart(turn)
            ],
            "generationConfig": {"maxOutputTokens": target.profile.max_output},
        }

    async def send(self, body: Json, target: Target) -> AsyncGenerator[Json]:
        if self.endpoint.cloud == "vertex":
            await self.google.renew()
        # The ready body replaces the one that the SDK builds, which spares it a walk through the whole history.
        config = types.GenerateContentConfig(
            http_options=types.HttpOptions(extra_body=body),
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        async with AsyncExitStack() as cleanup:
            sending = _cleanup.set(cleanup)
            try:
                chunks = await self._models.generate_content_stream(model=target.name, contents=NOTHING, config=config)
                chunk = await anext(chunks, None)
            finally:
                _cleanup.reset(sending)
            while chunk is not None:
                yield chunk.model_dump(exclude_none=True)
                chunk = await anext(chunks, None)

    def reader(self, draft: Draft) -> Callable[[Json], None]:
        return partial(_read, draft)

    async def models(self) -> list[str]:
        return [
            model.name.removeprefix("models/")
            async for model in await self._models.list()
            if model.name and "generateContent" in (model.supported_actions or ())
        ]


def _parts(text: str, pictures: tuple[Picture, ...]) -> list[Json]:
    images = [{"inlineData": {"mimeType": picture.media_type, "data": picture.base64}} for picture in pictures]
    return [{"text": text or NOTHING}, *images]


def _results_apart(turn: Json) -> list[Json]:
    """The turn after a call must hold its results and nothing else."""
    if len(turn["parts"]) == 1 or "functionResponse" not in turn["parts"][0]:
        return [turn]
    groups = ([part for part in turn["parts"] if ("functionResponse" in part) is wanted] for wanted in (True, False))
    return [{"role": "user", "parts": parts} for parts in groups if parts]


def _read(draft: Draft, event: Json) -> None:
    usage = event.get("usage_metadata", {})
    draft.count(
        input_tokens=usage.get("prompt_token_count"),
        cached_tokens=usage.get("cached_content_token_count"),
        output_tokens=usage.get("candidates_token_count", 0) + usage.get("thoughts_token_count", 0),
    )
    if blocked := event.get("prompt_feedback", {}).get("block_reason"):
        draft.refusal = blocked.value
    for candidate in event.get("candidates", [])[:1]:
        for part in candidate.get("content", {}).get("parts", []):
            _take(draft, part)
        if reason := candidate.get("finish_reason"):
            _end(draft, reason.value)


def _take(draft: Draft, part: Json) -> None:
    place = "text"
    if call := part.get("function_call"):
        place = str(len(draft.calls))
        draft.open_call(call["name"], call.get("args"))
    elif part.get("thought"):
        draft.reasoning += part.get("text", "")
    else:
        draft.write(part.get("text", ""))
    if signature := part.get("thought_signature"):
        draft.private = (draft.private or {}) | {place: base64.b64encode(signature).decode()}


def _end(draft: Draft, reason: str) -> None:
    draft.ended = True
    draft.cut = reason == "MAX_TOKENS"
    if reason in _BLOCKED:
        draft.refusal = reason
    elif reason not in ("STOP", "MAX_TOKENS"):
        raise ServerSaidError({"message": f"the reply ended with {reason}"})


WIRE = GeminiWire
