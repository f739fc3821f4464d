"""Turns the SDK's lists and results into our own values."""

import base64
import json
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import mcp_types as types
from mcp import Client

from deskhand.mcp.listing import MOST_LISTED, Blob, Content, ListedPrompt, ListedResource, ListedTool, PromptArgument
from deskhand.mcp.schemas import mended

_LONGEST_DESCRIPTION = 4000


async def tools_of(client: Client) -> tuple[ListedTool, ...]:
    return tuple(
        ListedTool(
            name=tool.name,
            description=_described(tool),
            parameters=mended(tool.input_schema),
            claims_read_only=bool(tool.annotations and tool.annotations.read_only_hint),
        )
        for tool in await _pages(client.list_tools, "tools")
    )


async def resources_of(client: Client) -> tuple[ListedResource, ...]:
    return tuple(
        ListedResource(uri=str(each.uri), name=each.name, description=_described(each))
        for each in await _pages(client.list_resources, "resources")
    )


async def templates_of(client: Client) -> tuple[ListedResource, ...]:
    return tuple(
        ListedResource(uri=each.uri_template, name=each.name, description=_described(each), template=True)
        for each in await _pages(client.list_resource_templates, "resource_templates")
    )


async def prompts_of(client: Client) -> tuple[ListedPrompt, ...]:
    return tuple(
        ListedPrompt(
            name=prompt.name,
            description=_described(prompt),
            arguments=tuple(
                PromptArgument(name=each.name, description=each.description or "", required=bool(each.required))
                for each in prompt.arguments or ()
            ),
        )
        for prompt in await _pages(client.list_prompts, "prompts")
    )


def call_content(result: types.CallToolResult) -> Content:
    parts = _parts(result.content)
    # A server should repeat structured content as text, but some send a bare "Done" beside it.
    repeated = any(isinstance(part, str) and part.lstrip().startswith(("{", "[")) for part in parts)
    match result.structured_content:
        case None:
            pass
        case dict(fields) if parts and (repeated or all(value in parts for value in fields.values())):
            pass
        case {"result": _, **rest} if parts and not rest:
            pass
        case structured:
            parts += (json.dumps(structured, ensure_ascii=False),)
    return Content(parts, failed=bool(result.is_error))


def resource_content(result: types.ReadResourceResult) -> Content:
    return Content(_parts(result.contents))


def prompt_content(result: types.GetPromptResult) -> Content:
    return Content(_parts(message.content for message in result.messages))


async def _pages(fetch: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    items: list[Any] = []
    cursor: str | None = None
    seen: set[str | None] = set()
    while len(items) < MOST_LISTED and cursor not in seen:
        seen.add(cursor)
        page = await fetch(cursor=cursor)
        items += getattr(page, field)
        cursor = page.next_cursor or None
    return items[:MOST_LISTED]


def _described(item: types.Tool | types.Resource | types.ResourceTemplate | types.Prompt) -> str:
    return (item.description or item.title or "")[:_LONGEST_DESCRIPTION]


def _parts(blocks: Iterable[object]) -> tuple[str | Blob, ...]:
    return tuple(map(_part, blocks))


def _part(block: object) -> str | Blob:
    match block:
        case types.TextContent(text=text) | types.TextResourceContents(text=text):
            return text
        case types.EmbeddedResource(resource=resource):
            return _part(resource)
        case types.ResourceLink():
            return f"[Resource {block.uri}: {block.description or block.name}]"
        case types.ImageContent(data=data) | types.AudioContent(data=data) | types.BlobResourceContents(blob=data):
            try:
                return Blob(block.mime_type or "application/octet-stream", base64.b64decode(data))
            except ValueError:
                return f"[Damaged data of the type {block.mime_type}]"
        case _:
            return "[Content of a kind that cannot be shown]"
