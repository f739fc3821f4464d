"""Decides where slides begin, and which are a cover or a section's opening. It knows nothing of sizes."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from deskhand.documents.writing import tree
from deskhand.documents.writing.design import CONTENTS
from deskhand.documents.writing.tree import Block, Blocks, Document, Heading, Line, Text, plain

_BREAKS = (tree.Rule, tree.PageBreak)
_NUMBERED = re.compile(r"(?:slide \d+|第 ?\d+ ?[页张]|幻灯片 ?\d+) ?[:：.–—-] ?(?=\S)", re.IGNORECASE)
_SUBTITLE_LINES = 4
_SUBTITLE_CHARACTERS = 220


@dataclass
class Slide:
    title: Line
    level: int = 0
    kind: Literal["cover", "section", "content"] = "content"
    blocks: list[Block] = field(default_factory=list)
    """On a cover or a section's opening, only the paragraphs of its subtitle."""
    notes: list[str] = field(default_factory=list)


def outline(document: Document) -> list[Slide]:
    slides = _split(document.blocks)
    if document.title and not (slides and plain(slides[0].title) == plain(document.title)):
        slides.insert(0, Slide(document.title, level=1))
    if slides and slides[0].title and (document.title or _opens_deck(slides)):
        slides[:1] = _cover(slides[0], document)
    deepest = max((slide.level for slide in slides), default=0)
    for slide in slides:
        is_opening = slide.level < deepest and _is_subtitle(slide.blocks)
        if slide.kind == "content" and slide.title and (is_opening or not slide.blocks):
            slide.kind = "section"
    for n, slide in enumerate(slides):
        slide.blocks = [_agenda(slides[n + 1 :]) if b == tree.TableOfContents() else b for b in slide.blocks]
    return slides


def _split(blocks: Blocks) -> list[Slide]:
    level = _slide_level(blocks)
    slides: list[Slide] = []
    is_open = False
    for n, block in enumerate(blocks):
        if isinstance(block, _BREAKS):
            is_open = False
        elif isinstance(block, tree.SpeakerNotes):
            if slides:
                slides[-1].notes.append(block.text)
        elif n == 1 and is_open and isinstance(block, Heading) and _is_tagline(blocks):
            slides[-1].blocks.append(tree.Paragraph(block.text))
        elif isinstance(block, Heading) and (block.level <= level or not is_open):
            slides.append(Slide(_unnumbered(block.text), min(block.level, level)))
            is_open = True
        elif is_open:
            slides[-1].blocks.append(block)
        else:
            slides.append(Slide((), level, blocks=[block]))
            is_open = True
    return slides


def _slide_level(blocks: Blocks) -> int:
    """Headings down to this level begin a slide. Deeper ones are subheadings on it."""
    levels = [block.level for block in blocks if isinstance(block, Heading)]
    after_breaks = [b for a, b in pairwise(blocks) if isinstance(a, _BREAKS)]
    ruled = [block.level for block in after_breaks if isinstance(block, Heading)]
    if len(ruled) > 1 and len(ruled) >= sum(level <= max(ruled) for level in levels) - 2:
        return max(ruled)
    return max(2, min(levels[1:], default=2))


def _is_tagline(blocks: Blocks) -> bool:
    """Whether the second block, a heading right under the deck's title, is its subtitle and not a slide."""
    first, second, *rest = blocks
    if not (isinstance(first, Heading) and isinstance(second, Heading) and first.level < second.level):
        return False
    following = next((b for b in rest if not isinstance(b, tree.Paragraph | tree.SpeakerNotes)), None)
    is_last_on_slide = isinstance(following, _BREAKS) and _is_subtitle(rest[: rest.index(following)])
    is_empty = bool(rest) and isinstance(rest[0], Heading) and rest[0].level <= second.level
    return is_last_on_slide or is_empty


def _opens_deck(slides: list[Slide]) -> bool:
    first, *others = slides
    is_above_all = bool(others) and all(first.level < slide.level for slide in others)
    return is_above_all or (first.level == 1 and _is_subtitle(first.blocks))


def _cover(first: Slide, document: Document) -> list[Slide]:
    """What is too much for a subtitle goes on a slide of its own."""
    count = max(n for n in range(min(len(first.blocks), _SUBTITLE_LINES) + 1) if _is_subtitle(first.blocks[:n]))
    subtitle, byline = ([tree.Paragraph((Text(t),))] if t else [] for t in (document.subtitle, document.byline))
    cover = replace(first, kind="cover", blocks=[*subtitle, *first.blocks[:count], *byline])
    rest = first.blocks[count:]
    title = (Text(CONTENTS[document.language]),) if rest == [tree.TableOfContents()] else first.title
    return [cover, Slide(title, first.level, blocks=rest)] if rest else [cover]


def _is_subtitle(blocks: list[Block]) -> bool:
    blocks = [block for block in blocks if not isinstance(block, tree.SpeakerNotes)]
    lines = [b.text for b in blocks if isinstance(b, tree.Paragraph) and all(isinstance(p, Text) for p in b.text)]
    text = "\n".join(map(plain, lines))
    return len(lines) == len(blocks) and len(text) <= _SUBTITLE_CHARACTERS and text.count("\n") < _SUBTITLE_LINES


def _agenda(slides: list[Slide]) -> tree.Listing:
    listed = [slide for slide in slides if slide.kind == "section"] or [slide for slide in slides if slide.title]
    return tree.Listing(tuple(tree.Item((tree.Paragraph((Text(plain(slide.title)),)),)) for slide in listed), 1)


def _unnumbered(title: Line) -> Line:
    match title:
        case (Text() as first, *rest) if label := _NUMBERED.match(first.text):
            return (replace(first, text=first.text[label.end() :]), *rest)
    return title
