"""What a file looks like, a page at a time. Lengths are in CSS pixels, and rows and columns count from 1."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskhand.core.values import Text, Value


class Refused(Value):
    kind: Literal["refused"] = "refused"
    reason: Literal["protected", "damaged", "too_large", "unsupported"]


class TextView(Value):
    kind: Literal["text"] = "text"
    text: Text
    first_line: int
    pages: int
    extracted: bool
    """It is the wording of a document whose layout cannot be drawn."""


class WordView(Value):
    kind: Literal["word"] = "word"
    pages: int
    """How many helpings a long document comes in. They are not its printed pages."""


class SlideNotes(Value):
    hidden: bool
    notes: Text


class SlidesView(Value):
    kind: Literal["slides"] = "slides"
    slides: list[SlideNotes]


class PageSize(Value):
    """In points."""

    width: float
    height: float


class PdfView(Value):
    kind: Literal["pdf"] = "pdf"
    sizes: list[PageSize]


class PdfText(Value):
    """A run of text and its box, as fractions of the page."""

    text: Text
    left: float
    top: float
    width: float
    height: float


class PictureView(Value):
    kind: Literal["picture"] = "picture"
    frames: int
    """How many pictures to ask for. With 0, a browser can show the file as it is."""


class Tab(Value):
    name: Text
    hidden: bool = False


class Line(Value):
    """A row or a column."""

    number: int
    size: float | None = None
    frozen: bool = False


class SheetCell(Value):
    row: int
    column: int
    text: Text = ""
    numeric: bool = False
    exact: Text | None = None
    """The value, where its format rounds or hides some of it."""
    formula: Text | None = None
    pending: bool = False
    """Its formula has no stored result, and none could be calculated."""
    note: Text | None = None
    look: int = 0


class Merge(Value):
    top: int
    left: int
    bottom: int
    right: int


class Figure(Value):
    """A chart or a picture that lies over the cells."""

    part: Text
    title: Text
    row: int
    column: int
    width: float
    height: float


class SheetView(Value):
    kind: Literal["sheet"] = "sheet"
    tabs: Sequence[Tab] = ()
    sheet: int = 0
    page: int = 1
    page_rows: int
    total_rows: int
    rows: list[Line]
    columns: list[Line]
    more_columns: bool
    cells: list[SheetCell]
    looks: Sequence[dict[str, str]] = ()
    """CSS properties, made only of numbers, colours, keywords and quoted font names."""
    merges: Sequence[Merge] = ()
    figures: Sequence[Figure] = ()
    gridlines: bool = True
    right_to_left: bool = False


View = Annotated[
    Refused | TextView | WordView | SlidesView | PdfView | PictureView | SheetView, Field(discriminator="kind")
]
