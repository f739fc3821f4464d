"""Recovers tool calls that a model wrote as text because its server did not parse them.

Only calls to offered tools that end the reply, on lines of their own, count. An example in a code fence, in a
quotation or followed by more prose stays text.
"""

import json
import re
from collections.abc import Mapping, Sequence

from deskhand.core.messages import ToolSpec
from deskhand.models.think_tags import in_code

MARKS = ("<tool_call>", "<function=")
_START = re.compile(r"^(?:<tool_call>|<function=)|\A(?:\[\s*)?\{|\A\[\s*\Z", re.M)
_WRAPPER = re.compile(r"(?:\s|</?tool_call>)*")
_FUNCTION = re.compile(r"<function=([^>\s]+)>(.*?)</function>", re.S)
_PARAMETER = re.compile(r"<parameter=([^>\s]+)>\n?(.*?)\n?</parameter>", re.S)

Written = tuple[str, str]
"""A tool's name, and its arguments as JSON."""


def possible_start(text: str, position: int = 0) -> int | None:
    return next(
        (found.start() for found in _START.finditer(text, position) if not in_code(text[: found.start()])), None
    )


def recover_calls(text: str, tools: Sequence[ToolSpec]) -> tuple[str, list[Written]]:
    """The prose before the calls, and the calls. Without any, the text as it is."""
    offered = {tool.name: tool for tool in tools}
    start = possible_start(text)
    while start is not None:
        if calls := _calls(text[start:], offered):
            return text[:start].rstrip(), calls
        start = possible_start(text, start + 1)
    return text, []


def _calls(text: str, offered: Mapping[str, ToolSpec]) -> list[Written]:
    calls: list[Written] = []
    while text := _WRAPPER.sub("", text, count=1):
        if markup := _FUNCTION.match(text):
            found, end = [_from_markup(markup[1], markup[2], offered)], markup.end()
        else:
            try:
                value, end = json.JSONDecoder().raw_decode(text)
            except (ValueError, RecursionError):
                return []
            found = [_from_json(item, offered) for item in (value if isinstance(value, list) else [value])]
        if None in found:
            return []
        calls += filter(None, found)
        text = text[end:]
    return calls


def _from_json(value: object, offered: Mapping[str, ToolSpec]) -> Written | None:
    match value:
        case {"description": _}:  # It is a tool's definition.
            return None
        case {"name": str(name), "arguments": arguments} | {"name": str(name), "parameters": arguments}:
            if name in offered:
                return name, arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return None


def _from_markup(name: str, inside: str, offered: Mapping[str, ToolSpec]) -> Written | None:
    if name not in offered:
        return None
    if inside.lstrip().startswith("{"):
        return name, inside.strip()
    if _PARAMETER.sub("", inside).strip():
        return None
    arguments = {key: _typed(value, key, offered[name]) for key, value in _PARAMETER.findall(inside)}
    return name, json.dumps(arguments, ensure_ascii=False)


def _typed(value: str, parameter: str, tool: ToolSpec) -> object:
    """The markup has no types, so the tool's schema says whether 12 is a number."""
    properties = tool.parameters.get("properties")
    match properties.get(parameter) if isinstance(properties, dict) else None:
        case {"type": "string" | ["string", *_]} | {"anyOf": [{"type": "string"}, *_]}:
            return value
    try:
        return json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return value
