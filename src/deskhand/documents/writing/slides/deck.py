"""Makes the deck: one slide or more for each in the outline."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from deskhand.core.errors import DeskhandError
from deskhand.documents.writing import tree
from deskhand.documents.writing.design import CONTINUED
from deskhand.documents.writing.slides.arrange import Page, arrange, shrunk
from deskhand.documents.writing.slides.blank import blank_deck, save, table_style
from deskhand.documents.writing.slides.layouts import Layouts
from deskhand.documents.writing.slides.outline import Slide, outline
from deskhand.documents.writing.slides.pieces import Prose
from deskhand.documents.writing.slides.shapes import Canvas, small_print_height
from deskhand.documents.writing.templates import describe
from deskhand.documents.writing.tree import Block, Document, Line, Text, plain

_MAX_SLIDES = 500
_SMALLEST_TITLE = 18
_SMALLEST_SUBTITLE = 12


def write_pptx(document: Document, template: bytes | None, problems: list[str]) -> tuple[bytes, int]:
    """The file, and how many slides it has."""
    slides = outline(document)
    if not slides:
        raise DeskhandError("The Markdown has nothing to put on a slide. Begin each slide with a `##` heading.")
    _refuse_too_many(len(slides))
    deck = _Deck(document, template, problems)
    for slide in slides:
        deck.add(slide)
    describe(deck.file.core_properties, replace(document, title=slides[0].title))
    return save(deck.file), len(deck.file.slides)


class _Deck:
    def __init__(self, document: Document, template: bytes | None, problems: list[str]) -> None:
        self.file = blank_deck(template, document.language)
        self._layouts = Layouts(self.file)
        self._table_style = table_style(self.file)
        self._continued = Text(CONTINUED[document.language])
        self._problems = problems

    def add(self, slide: Slide) -> None:
        cited = (piece for line in (slide.title, *_lines(slide.blocks)) for piece in line)
        notes = dict.fromkeys(piece for piece in cited if isinstance(piece, tree.Footnote))
        sources = [(Text(f"{note.number}  "), *note.text) for note in notes]
        body = self._layouts.content.bodies[0].box
        if small_print_height(sources, body.width) > body.height / 4:
            slide, sources = replace(slide, blocks=[*slide.blocks, *map(tree.Paragraph, sources)]), []
        if slide.kind == "content":
            pages = arrange(slide.blocks, self._layouts, small_print_height(sources, body.width))
        else:
            pages = [self._opening(slide)]
        first = len(self.file.slides) + 1
        _refuse_too_many(first - 1 + len(pages))
        if len(pages) > 1:
            name, span = plain(slide.title) or "Untitled", f"{first}–{first + len(pages) - 1}"
            self._problems.append(f"“{name}” did not fit, and runs over slides {span}. Shorten it if it must be one.")
        for n, page in enumerate(pages):
            title = (*slide.title, self._continued) if n and slide.title else slide.title
            self._draw(page, title, sources, "" if n else "\n".join(slide.notes))

    def _opening(self, slide: Slide) -> Page:
        layout = self._layouts.cover if slide.kind == "cover" else self._layouts.section
        # A link's colour is chosen for content slides, and may not show on a cover.
        subtitle = [
            Prose(tuple(replace(piece, link="") if isinstance(piece, Text) else piece for piece in line))
            for line in _lines(slide.blocks)
        ]
        placed, fits = shrunk(subtitle, layout.bodies[0], _SMALLEST_SUBTITLE)
        return Page(layout, [placed] if subtitle else [], overflows=not fits)

    def _draw(self, page: Page, title: Line, sources: list[Line], notes: str) -> None:
        slide = self.file.slides.add_slide(page.layout.source)
        canvas = Canvas(slide, self._table_style)
        heading, fits = shrunk([Prose(title)], page.layout.title, _SMALLEST_TITLE)
        if title:
            canvas.place(heading, is_title=True)
        for placed in page.content:
            canvas.place(placed)
        if sources:
            canvas.small_print(sources, self._layouts.content.bodies[0].box)
        canvas.finish()
        if notes:
            if (text := slide.notes_slide.notes_text_frame) is None:
                self._problems.append("The speaker notes were left out, since the template has no place for them.")
            else:
                text.text = notes
        if page.overflows or (title and not fits):
            what = "text" if page.overflows else "title"
            self._problems.append(f"The {what} of slide {len(self.file.slides)} is too long for its box. Shorten it.")


def _refuse_too_many(slides: int) -> None:
    if slides > _MAX_SLIDES:
        raise DeskhandError(f"The deck would have more than {_MAX_SLIDES} slides. Shorten it, or split it.")


def _lines(blocks: Iterable[Block]) -> Iterator[Line]:
    for block in blocks:
        match block:
            case tree.Heading(text=text) | tree.Paragraph(text):
                yield text
            case tree.Quote(inner):
                yield from _lines(inner)
            case tree.Listing(items):
                yield from _lines(inner for item in items for inner in item.blocks)
            case tree.Table(header, rows):
                yield from (cell for row in (header, *rows) for cell in row)
