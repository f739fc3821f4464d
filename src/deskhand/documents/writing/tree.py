"""A document as plain values: what the Markdown parser makes and every renderer reads.

Nothing in it refers to the outside. Images are already loaded, and links are already known to be harmless.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from deskhand.documents.charts import Chart

Mark = Literal["bold", "italic", "underline", "strike", "code", "superscript", "subscript"]
Alignment = Literal["left", "center", "right"]
Language = Literal["en-US", "zh-CN", "zh-TW", "ja-JP", "ko-KR"]


@dataclass(frozen=True)
class Text:
    text: str
    """A line feed in it is a line break."""
    marks: frozenset[Mark] = frozenset()
    link: str = ""
    """An address, or "#" and a heading's anchor."""


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    form: Literal["png", "jpeg"]
    width: float
    """In points, at its natural size."""
    height: float
    description: str

    def within(self, width: float, height: float, *, zoom: float = 1) -> tuple[float, float]:
        """The largest size in its own proportions that fits, enlarged by `zoom` at most."""
        scale = min(zoom, width / self.width, height / self.height)
        return self.width * scale, self.height * scale


@dataclass(frozen=True)
class Footnote:
    number: int
    """From 1, in order of first use. A note that is cited twice has one number."""
    text: "Line"


Inline: TypeAlias = Text | Picture | Footnote
Line: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    level: int
    text: Line
    anchor: str


@dataclass(frozen=True)
class Paragraph:
    text: Line

    @property
    def leads_in(self) -> bool:
        """Whether it introduces the next block, and so should not end a page."""
        is_label = all(isinstance(piece, Text) and "bold" in piece.marks for piece in self.text)
        return len(plain(self.text)) < 200 and (is_label or plain(self.text).endswith((":", "：")))


@dataclass(frozen=True)
class Item:
    blocks: "Blocks"
    done: bool | None = None
    """None unless the item is a task."""

    @property
    def parts(self) -> "tuple[Line, Blocks]":
        """The text beside the bullet, and the blocks below it."""
        match self.blocks:
            case (Paragraph(text), *rest):
                return text, tuple(rest)
        return (), self.blocks


@dataclass(frozen=True)
class Listing:
    items: tuple[Item, ...]
    start: int | None = None
    """None for bullets."""


@dataclass(frozen=True)
class Table:
    header: tuple[Line, ...]
    """Empty if the table has no header row."""
    rows: tuple[tuple[Line, ...], ...]
    alignments: tuple[Alignment, ...]


@dataclass(frozen=True)
class Figure:
    content: Picture | Chart
    caption: str = ""


@dataclass(frozen=True)
class Quote:
    blocks: "Blocks"


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class SpeakerNotes:
    text: str


@dataclass(frozen=True)
class Rule:
    pass


@dataclass(frozen=True)
class PageBreak:
    pass


@dataclass(frozen=True)
class TableOfContents:
    pass


Block: TypeAlias = (
    Heading | Paragraph | Listing | Table | Figure | Quote | Code | SpeakerNotes | Rule | PageBreak | TableOfContents
)
Blocks: TypeAlias = tuple[Block, ...]


@dataclass(frozen=True)
class Document:
    blocks: Blocks
    title: Line = ()
    subtitle: str = ""
    author: str = ""
    date: str = ""
    language: Language = "en-US"
    page: tuple[float, float] = (595.3, 841.9)
    """Width and height in points."""
    lacks_images: bool = False
    """An image could not be loaded, and its description stands in its place."""

    @property
    def byline(self) -> str:
        return "  ·  ".join(filter(None, (self.author, self.date)))

    @property
    def outline(self) -> list[Heading]:
        """The headings that a table of contents lists."""
        return [block for block in self.blocks if isinstance(block, Heading) and block.level <= 3]


def plain(line: Iterable[Inline]) -> str:
    return "".join(piece.text for piece in line if isinstance(piece, Text))


def marked(line: Line, mark: Mark) -> Line:
    return tuple(replace(piece, marks=piece.marks | {mark}) if isinstance(piece, Text) else piece for piece in line)
