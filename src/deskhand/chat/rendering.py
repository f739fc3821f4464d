"""Turns Markdown into messages that a platform takes: in its markup, within its limit, and mentioning nobody."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from deskhand.chat.blocks import Block, Span, Style, blocks_of, spelled_out
from deskhand.core.values import Text, Value

_MENTION = re.compile(
    r"@(?=(?:all|everyone|here|channel)\b|_all|所有人|全体成员)|<(?=\s*(?:[@!]|/?(?:at|person|qqbot-[\w-]+)\b))",
    re.IGNORECASE | re.ASCII,
)
_BREAKS = ("\n", "。", ". ", " ")


class Piece(Value):
    """One message's worth, and the same words for when the formatting is refused."""

    marked: Text
    plain: Text


@dataclass(frozen=True)
class Dialect:
    """Plain text. A subclass adds a platform's markup."""

    limit: int
    unit: Literal["utf-16", "utf-8"] = "utf-16"
    """Whether the limit counts UTF-16 units or bytes."""
    max_tables: int = 0
    """In one message. With none, tables are aligned as code."""
    marks: ClassVar[Mapping[Style, tuple[str, str]]] = {}

    def escape(self, text: str) -> str:
        return text

    def inline_code(self, text: str) -> str:
        return self.escape(text)

    def link(self, marked: str, url: str) -> str:
        return spelled_out(Span(marked, url=url))

    def code(self, text: str) -> str:
        return text

    def quote(self, marked: str) -> str:
        return "\n".join(f"> {line}" for line in marked.split("\n"))

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        header, *body = ([self.escape(cell).replace("|", "\\|") for cell in row] for row in rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


class Markdown(Dialect):
    """For platforms that take Markdown itself."""

    marks: ClassVar = {"strong": ("**", "**"), "em": ("*", "*"), "s": ("~~", "~~"), "code": ("`", "`")}

    def escape(self, text: str) -> str:
        # Not all of them know backslash escapes. Only what could become a picture, a link or a tag is broken up.
        return re.sub(r"\](?=[(:])|<(?=[a-zA-Z/])|!$", "\\g<0>\u200b", text)

    def inline_code(self, text: str) -> str:
        return self.escape(text) if "`" in text else text

    def link(self, marked: str, url: str) -> str:
        return f"[{marked}]({url.replace('(', '%28').replace(')', '%29')})"

    def code(self, text: str) -> str:
        return f"```\n{without_fences(text)}\n```"


def without_fences(code: str) -> str:
    return re.sub("`(?=``)", "`\u200b", code)


def render(markdown: str, dialect: Dialect) -> list[Piece]:
    """Cuts between blocks where it can. Formatting that spans a cut is closed, and opened again."""
    messages: list[list[Block]] = []
    for whole in blocks_of(markdown):
        for block in _within_limit(whole, dialect):
            if messages and _fits([*messages[-1], block], dialect):
                messages[-1].append(block)
            else:
                messages.append([block])
    return [_piece(blocks, dialect) for blocks in messages]


def _within_limit(block: Block, dialect: Dialect) -> Iterator[Block]:
    if _fits([block], dialect):
        yield block
        return
    text, start = block.text, 0
    while start < len(text):
        end = _cut_after(block, start, dialect)
        if text[start:end].strip():
            yield block.cut(start, end)
        start = end


def _cut_after(block: Block, start: int, dialect: Dialect) -> int:
    text = block.text
    ends = range(start + 1, min(start + dialect.limit, len(text)) + 1)
    room = bisect_left(ends, True, key=lambda end: not _fits([block.cut(start, end)], dialect))
    end = start + max(room, 1)
    if end == len(text):
        return end
    for mark in _BREAKS:
        if (found := text.rfind(mark, start + room // 2, end)) > start:
            return found + len(mark)
    return _between_characters(text, start, end)


def _between_characters(text: str, start: int, end: int) -> int:
    """An emoji may be made of several code points."""
    import regex

    *_, last = regex.finditer(r"\X", text[start : end + 1])
    return start + last.start() if last.start() else end


def _fits(blocks: Sequence[Block], dialect: Dialect) -> bool:
    if dialect.max_tables and sum(bool(block.rows) for block in blocks) > dialect.max_tables:
        return False
    piece = _piece(blocks, dialect)
    return all(_size(text, dialect) <= dialect.limit for text in (piece.marked, piece.plain))


def _size(text: str, dialect: Dialect) -> int:
    if dialect.unit == "utf-8":
        return len(text.encode(errors="replace"))
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _piece(blocks: Sequence[Block], dialect: Dialect) -> Piece:
    return Piece(marked=_message(blocks, dialect), plain=_message(blocks, Dialect(dialect.limit)))


def _message(blocks: Sequence[Block], dialect: Dialect) -> str:
    text = "".join(("\n" if block.tight else "\n\n") + _block(block, dialect) for block in blocks)
    return _MENTION.sub("\\g<0>\u200b", text.strip("\n"))


def _block(block: Block, dialect: Dialect) -> str:
    if block.rows and dialect.max_tables:
        return dialect.table(block.rows)
    if block.kind == "code":
        return dialect.code(block.text.strip("\n"))
    marked = "".join(_span(span, dialect) for span in block.spans)
    return dialect.quote(marked) if block.kind == "quote" else marked


def _span(span: Span, dialect: Dialect) -> str:
    # Marks count only where they touch a word, so the spaces stay outside.
    if not (words := span.text.strip()):
        return span.text
    marked = dialect.inline_code(words) if "code" in span.styles else dialect.escape(words)
    for style in span.styles:
        opening, closing = dialect.marks.get(style, ("", ""))
        marked = opening + marked + closing
    if span.url and len(span.url) <= dialect.limit // 2:
        marked = dialect.link(marked, span.url)
    return span.text.replace(words, marked, 1)
