"""Markdown as flat blocks of styled text. They can be cut anywhere, and each half is still well formed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

Style = Literal["strong", "em", "s", "code"]

_STYLES: dict[str, Style] = {"strong": "strong", "em": "em", "s": "s"}
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


@dataclass(frozen=True)
class Span:
    text: str
    styles: tuple[Style, ...] = ()
    url: str = ""


@dataclass(frozen=True)
class Block:
    spans: tuple[Span, ...]
    kind: Literal["text", "quote", "code"] = "text"
    tight: bool = False
    """It goes on with a list, so no empty line comes before it."""
    rows: tuple[tuple[str, ...], ...] = ()
    """A table's cells. Its text is the same table, aligned for a fixed-width font."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def cut(self, start: int, end: int) -> "Block":
        spans, at = [], 0
        for span in self.spans:
            if text := span.text[max(start - at, 0) : max(end - at, 0)]:
                spans.append(replace(span, text=text))
            at += len(span.text)
        return replace(self, spans=tuple(spans), rows=())


def blocks_of(markdown: str) -> list[Block]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    tokens = MarkdownIt("js-default").parse(markdown)
    return [block for block in _blocks(SyntaxTreeNode(tokens).children) if block.text.strip()]


def _blocks(nodes: Sequence["SyntaxTreeNode"], depth: int = 0) -> Iterator[Block]:
    for node in nodes:
        match node.type:
            case "paragraph" | "heading":
                yield Block(tuple(_spans(node, ("strong",) if node.type == "heading" else ())))
            case "fence" | "code_block":
                yield Block((Span(node.content.rstrip("\n")),), "code")
            case "blockquote":
                inner = _blocks(node.children, depth)
                yield from (replace(block, kind="quote") if block.kind == "text" else block for block in inner)
            case "bullet_list" | "ordered_list":
                yield from _items(node, depth)
            case "table":
                yield _table(node)


def _items(node: "SyntaxTreeNode", depth: int) -> Iterator[Block]:
    first = int(node.attrs.get("start", 1))
    for number, item in enumerate(node.children, first):
        marker = Span("  " * depth + (f"{number}. " if node.type == "ordered_list" else "- "))
        inner = list(_blocks(item.children, depth + 1))
        lead = inner.pop(0).spans if inner and inner[0].kind == "text" else ()
        yield Block((marker, *lead), tight=bool(depth) or number > first)
        yield from inner


def _table(node: "SyntaxTreeNode") -> Block:
    from rich.cells import cell_len, set_cell_size

    rows = tuple(tuple(map(_cell, row.children)) for section in node.children for row in section.children)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows)
    return Block((Span("\n".join(lines)),), "code", rows=rows)


def _cell(node: "SyntaxTreeNode") -> str:
    return "".join(map(spelled_out, _spans(node, ())))


def spelled_out(span: Span) -> str:
    """With its address, for where there are no links."""
    return f"{span.text} ({span.url})" if span.url and span.url != span.text else span.text


def _spans(node: "SyntaxTreeNode", styles: tuple[Style, ...], url: str = "") -> Iterator[Span]:
    for child in node.children:
        match child.type:
            case "text" if child.content:
                yield Span(child.content, styles, url)
            case "code_inline":
                yield Span(child.content, ("code",), url)
            case "softbreak" | "hardbreak":
                yield Span("\n")
            case "link" | "image":
                # A picture becomes a link, since loading it would tell its host whatever its address holds.
                address = str(child.attrs.get("href") or child.attrs.get("src") or "")
                address = address if _WEB_ADDRESS.match(address) else ""
                yield from list(_spans(child, styles, address)) or [Span(address, styles, address)]
            case kind:
                added = (_STYLES[kind],) if kind in _STYLES and kind not in styles else ()
                yield from _spans(child, (*styles, *added), url)
