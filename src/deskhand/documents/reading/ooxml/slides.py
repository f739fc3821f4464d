"""PowerPoint decks: each slide's shapes, notes and comments, and then what its masters put on the slides."""

from collections.abc import Iterable, Iterator

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, find, find_all
from deskhand.documents.office.parts import Part
from deskhand.documents.reading import notation
from deskhand.documents.reading.ooxml import drawings

_TITLES = ("title", "ctrTitle")
_MARGINS = {"hdr": "Header", "ftr": "Footer", "dt": "Date"}


def read(main: Part) -> Iterator[str]:
    people = find_all(main.xml_of("commentAuthors"), "*") + find_all(main.xml_of("authors"), "*")
    authors = {person.get("id"): person.get("name") for person in people}
    layouts: dict[str, Part] = {}
    for number, entry in enumerate(find_all(main.root, "sldIdLst/sldId"), 1):
        if slide := main.follow(entry):
            yield from _slide(number, slide)
            for notes in slide.related("notesSlide"):
                yield from notation.aside("Notes", _shapes(_tree(notes), notes))
            for comments in slide.related("comments"):
                yield from _comments(comments, authors)
            layouts |= {layout.name: layout for layout in slide.related("slideLayout")}
    masters = {master.name: master for layout in layouts.values() for master in layout.related("slideMaster")}
    yield from notation.aside("Slide master", _standing_text([*masters.values(), *layouts.values()]))
    yield from notation.aside("Notes master", _standing_text(main.related("notesMaster")))
    yield from notation.aside("Handout master", _standing_text(main.related("handoutMaster")))


def _slide(number: int, slide: Part) -> Iterator[str]:
    shapes = _tree(slide)
    title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    text = " ".join(drawings.paragraphs(find(title, "txBody"), slide))
    hidden = markup.attribute(slide.root, "show") in ("0", "false")
    yield notation.slide(number, text, hidden=hidden)
    yield from _shapes((shape for shape in shapes if shape is not title), slide, bulleted=True)


def _tree(part: Part) -> list[Element]:
    return find_all(part.root, "cSld/spTree/*")


def _role(shape: Element) -> str | None:
    placeholder = find(shape, "nvSpPr/nvPr/ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _shapes(shapes: Iterable[Element], part: Part, *, bulleted: bool = False) -> Iterator[str]:
    for shape in shapes:
        match role := _role(shape):
            case "sldNum" | "hdr" | "ftr" | "dt":
                if "".join(map(markup.text, find_all(shape, "txBody/p/r/t"))).strip():  # Not just a number or a date.
                    yield from notation.aside(_MARGINS.get(role, "Footer"), drawings.shapes([shape], part))
            case "obj":
                yield from drawings.paragraphs(find(shape, "txBody"), part, bulleted=bulleted)
            case _:
                yield from drawings.shapes([shape], part)


def _standing_text(parts: list[Part]) -> Iterable[str]:
    """Without the "Click to edit" of placeholders, which no audience sees, and without undescribed decoration."""
    lines = (
        line
        for part in parts
        for line in _shapes((shape for shape in _tree(part) if _role(shape) in (None, "sldNum", *_MARGINS)), part)
    )
    return dict.fromkeys(line for line in lines if not line.startswith("[Image"))


def _comments(part: Part, authors: dict[str | None, str | None]) -> Iterator[str]:
    for thread in find_all(part.root, "cm"):
        for each in (thread, *find_all(thread, "replyLst/reply")):
            lines = [markup.text(find(each, "text")), *drawings.paragraphs(find(each, "txBody"), part)]
            kind = "Comment" if each is thread and find(each, "//parentCm") is None else "Reply"
            yield from notation.comment(authors.get(each.get("authorId")), lines, kind=kind)
