"""OpenAI's chat completions, as the many servers that imitate it really speak it."""

import json
from collections.abc import AsyncGenerator, Callable

from deskhand.core.messages import Picture, Reply, Request, ToolResult, UserMessage
from deskhand.models.draft import Draft, DraftCall
from deskhand.models.errors import ContextOverflowError
from deskhand.models.faults import ServerSaidError
from deskhand.models.profiles import Target
from deskhand.models.wires.openai_client import DONE, OpenAIWire
from deskhand.models.wires.wire import (
    NOTHING,
    UNSIGNED,
    Json,
    arguments_text,
    data_url,
    function_tools,
    own_parts,
    pictures_caption,
    results_first,
)


class ChatWire(OpenAIWire):
    def user(self, message: UserMessage) -> list[Json]:
        return [_user(message.text or NOTHING, message.pictures)]

    def reply(self, reply: Reply, target: Target) -> list[Json]:
        own = own_parts(reply, target) or {}
        message: Json = {"role": "assistant", "content": reply.text or ("" if reply.calls else NOTHING)}
        if target.replay_reasoning != "never":
            message |= own.get("message", {})
        if target.replay_reasoning == "always" and "reasoning_content" not in message:
            same_provider = reply.usage.model.startswith(f"{self.endpoint.provider}:")
            message["reasoning_content"] = (same_provider and reply.reasoning) or " "
        extras = own.get("calls", {})
        if not extras and "gemini" in target.name.lower():
            extras = {"0": {"extra_content": {"google": {"thought_signature": UNSIGNED}}}}
        if reply.calls:
            message["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.tool, "arguments": arguments_text(call)}}
                | extras.get(str(position), {})
                for position, call in enumerate(reply.calls)
            ]
        return [message]

    def result(self, result: ToolResult) -> list[Json]:
        message = {"role": "tool", "tool_call_id": result.call.id, "content": result.text or NOTHING}
        return [message, _user(pictures_caption(result), result.pictures)] if result.pictures else [message]

    def body(self, request: Request, target: Target) -> Json:
        messages = _users_joined(results_first(self.history(request, target)))
        if self.endpoint.provider == "mistral" or "stral" in target.name.lower():
            messages = _bridged(messages)
        if "claude" in target.name and self.endpoint.provider == "openrouter":
            caching: Json | None = {"type": "ephemeral"}
        else:
            caching = None
        renamed = "max_tokens" in target.refused or self.endpoint.cloud or self.endpoint.host.endswith("api.openai.com")
        return {
            "model": target.name,
            "stream": True,
            "stream_options": {"include_usage": True},
            "tools": function_tools(request.tools),
            "messages": [{"role": "system", "content": request.system}, *messages] if request.system else messages,
            "max_completion_tokens" if renamed else "max_tokens": target.profile.max_output,
            "cache_control": caching,
        }

    def send(self, body: Json, target: Target) -> AsyncGenerator[Json]:
        return self.post("/chat/completions", body)

    def reader(self, draft: Draft) -> Callable[[Json], None]:
        return _Reader(draft).read


def _user(text: str, pictures: tuple[Picture, ...]) -> Json:
    images = [{"type": "image_url", "image_url": {"url": data_url(picture)}} for picture in pictures]
    return {"role": "user", "content": [{"type": "text", "text": text}, *images] if images else text}


def _users_joined(messages: list[Json]) -> list[Json]:
    """Many chat templates refuse two user messages in a row."""
    merged: list[Json] = []
    for message in messages:
        if message["role"] != "user" or not merged or merged[-1]["role"] != "user":
            merged.append(message)
            continue
        both = (merged[-1]["content"], message["content"])
        if all(isinstance(content, str) for content in both):
            merged[-1] = {"role": "user", "content": "\n\n".join(both)}
        else:
            lists = ([{"type": "text", "text": content}] if isinstance(content, str) else content for content in both)
            merged[-1] = {"role": "user", "content": [part for parts in lists for part in parts]}
    return merged


def _bridged(messages: list[Json]) -> list[Json]:
    """Mistral refuses a user message straight after a result."""
    bridged: list[Json] = []
    for message in messages:
        if message["role"] == "user" and bridged and bridged[-1]["role"] == "tool":
            bridged.append({"role": "assistant", "content": "Noted."})
        bridged.append(message)
    return bridged


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._by_index: dict[int, int] = {}
        self._ids: list[str | None] = []

    def read(self, event: Json) -> None:
        draft = self._draft
        if usage := event.get("usage"):
            self._count(usage)
        if event is DONE or (usage and not event.get("choices")):
            draft.ended = True
        for choice in (event.get("choices") or [])[:1]:
            if delta := choice.get("delta") or choice.get("message"):
                self._take(delta)
            if reason := choice.get("finish_reason"):
                self._end(reason, choice)

    def _count(self, usage: Json) -> None:
        details = usage.get("prompt_tokens_details") or {}
        read, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
        self._draft.count(
            input_tokens=read,
            cached_tokens=details.get("cached_tokens")
            or usage.get("prompt_cache_hit_tokens")
            or usage.get("cached_tokens"),
            cache_write_tokens=details.get("cache_write_tokens"),
            # Some servers count reasoning only in the total.
            output_tokens=max(written, (usage.get("total_tokens") or 0) - read),
        )

    def _end(self, reason: str, choice: Json) -> None:
        if reason in ("error", "network_error", "insufficient_system_resource", "abort"):
            raise ServerSaidError(choice.get("error") or {"message": f"the reply ended with {reason}"})
        if reason == "model_context_window_exceeded":
            raise ContextOverflowError(None)
        self._draft.ended = True
        self._draft.cut |= reason in ("length", "max_tokens", "model_length")
        if reason in ("content_filter", "sensitive"):
            self._draft.refusal = "a content filter stopped it"

    def _take(self, delta: Json) -> None:
        draft = self._draft
        name = "reasoning_content" if delta.get("reasoning_content") else "reasoning"
        if isinstance(thought := delta.get(name), str) and thought:
            draft.reasoning += thought
            self._private("message")[name] = draft.reasoning
        for detail in delta.get("reasoning_details") or []:
            _add_detail(self._private("message").setdefault("reasoning_details", []), detail)
        content = delta.get("content") or delta.get("refusal") or ""
        parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
        for part in parts:
            draft.write(part.get("text") or "")
            draft.reasoning += "".join(piece.get("text", "") for piece in part.get("thinking") or [])
        for fragment in delta.get("tool_calls") or []:
            self._take_call(fragment)
        if delta.get("content") or delta.get("tool_calls"):
            draft.ended = False  # Whatever looked like the end was not.

    def _take_call(self, fragment: Json) -> None:
        function = fragment.get("function") or {}
        position = self._continued(fragment, function)
        if position is None:
            if not (fragment.get("id") or function.get("name") or function.get("arguments")):
                return
            position = len(self._ids)
            self._ids.append(fragment.get("id"))
            self._draft.open_call()
        if fragment.get("index") is not None:
            self._by_index[fragment["index"]] = position
        call = self._draft.calls[position]
        if (name := function.get("name")) and name != call.tool:
            call.tool += name
        call.add(function.get("arguments"))
        if extra := fragment.get("extra_content"):
            self._private("calls")[str(position)] = {"extra_content": extra}

    def _continued(self, fragment: Json, function: Json) -> int | None:
        """The position of the call that this fragment belongs to. None means that it opens one."""
        call_id, index, name = fragment.get("id"), fragment.get("index"), function.get("name")
        latest = len(self._ids) - 1 if self._ids else None
        if index is not None:
            position = self._by_index.get(index, None if name or call_id not in (None, "", *self._ids) else latest)
        elif call_id and call_id in self._ids:
            position = len(self._ids) - 1 - self._ids[::-1].index(call_id)
        else:
            position = None if call_id else latest
        if position is None or not name or not self._draft.calls[position].tool:
            return position
        if call_id and self._ids[position] and call_id != self._ids[position]:
            return None
        return None if _starts_again(self._draft.calls[position], function, indexed=index is not None) else position

    def _private(self, section: str) -> Json:
        self._draft.private = self._draft.private or {}
        return self._draft.private.setdefault(section, {})  # type: ignore[no-any-return]


def _starts_again(call: DraftCall, function: Json, *, indexed: bool) -> bool:
    """Whether a named fragment with no new id is another call. Some servers repeat the name in every fragment."""
    if function["name"] != call.tool:
        return bool(call.arguments) or not indexed
    try:
        json.loads(call.arguments)
    except ValueError:
        return False
    return bool(function.get("arguments")) or not indexed


def _add_detail(details: list[Json], detail: Json) -> None:
    """OpenRouter streams each block of reasoning in pieces, and wants the blocks back whole."""
    last = details[-1] if details else {}
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
    if key and (last.get("type"), last.get("index")) == (detail["type"], detail.get("index")):
        text = (last.get(key) or "") + (detail.get(key) or "")
        last |= {name: value for name, value in detail.items() if value} | {key: text}
    else:
        details.append(dict(detail))


WIRE = ChatWire
