"""DrawingML, which all three programs share: shapes, tables, pictures, charts, diagrams and embedded objects."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from deskhand.documents.office import markup
from deskhand.documents.office.addresses import address_at
from deskhand.documents.office.markup import Element, find, find_all
from deskhand.documents.office.parts import Part, chosen
from deskhand.documents.reading import notation
from deskhand.documents.reading.numerals import numeral
from deskhand.documents.reading.ooxml.charts import chart
from deskhand.documents.reading.ooxml.equations import equation

_NUMBER_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


def shapes(elements: Iterable[Element], part: Part) -> Iterator[str]:
    """All that can be read in these elements and below them."""
    for element in elements:
        match markup.name_of(element):
            case "AlternateContent":
                yield from shapes(chosen(element), part)
            case "sp" | "cxnSp":
                text = list(paragraphs(find(element, "txBody"), part))
                url = part.url(find(element, "nvSpPr/cNvPr/hlinkClick"))
                yield from text + notation.aside("Link", [url or ""])
            case "pic":
                yield picture(find(element, "//cNvPr"), part)
            case "tbl":
                rows = find_all(element, "tr")
                yield from notation.table(
                    [paragraphs(find(c, "txBody"), part) for c in find_all(r, "tc")] for r in rows
                )
            case "chart" if source := part.follow(element):
                yield from chart(source.root)
                for overlay in source.related("chartUserShapes"):
                    yield from shapes(find_all(overlay.root, "*/sp"), overlay)
            case "relIds" if source := part.follow(element, "dm"):
                yield from notation.aside("Diagram", _diagram(source))
            case "oleObj":
                yield embedded(element, part)
            case _:
                yield from shapes(element, part)


def on_sheet(sheet: Part) -> Iterator[str]:
    """Text boxes, pictures and charts, each with the cell at which it starts."""
    for drawing in sheet.related("drawing"):
        for anchor in find_all(drawing.root, "*"):
            row, column = (markup.integer(markup.text(find(find(anchor, "//from"), tag))) for tag in ("row", "col"))
            yield from notation.aside(f"At {address_at(row, max(column, 0))}", shapes([anchor], drawing))


def picture(description: Element | None, part: Part) -> str:
    text = notation.image(markup.attribute(description, "title"), markup.attribute(description, "descr"))
    url = part.url(find(description, "hlinkClick"))
    return f"{text}({url})" if url else text


def embedded(element: Element, part: Part) -> str:
    program = element.get("progId") or element.get("ProgID") or "object"
    source = part.follow(element)
    if source is None:
        return notation.attachment(f"{part.url(element) or 'missing'} ({program})")
    name = None
    if program.startswith("Pack"):  # Any file dropped into a document; only these remember their names.
        from deskhand.documents.reading.compound import packaged_name

        name = packaged_name(source.archive.read(source.name))
    return notation.attachment(name or f"{posixpath.basename(source.name)} ({program})")


def paragraphs(body: Element | None, part: Part, *, bulleted: bool = False) -> Iterator[str]:
    """`bulleted` says what a paragraph inherits when it has no bullet setting of its own."""
    counts: dict[int, int] = {}
    for paragraph in find_all(body, "p"):
        runs = groupby(paragraph, key=lambda run: part.url(find(run, "rPr/hlinkClick")))
        text = "".join(notation.link("".join(map(_run, group)), url) for url, group in runs)
        if text.strip():
            yield _label(find(paragraph, "pPr"), counts, bulleted) + text


def _run(run: Element) -> str:
    match markup.name_of(run):
        case "br":
            return "\n"
        case "m" | "AlternateContent":
            return " ".join(map(equation, find_all(run, "//oMath")))
    return markup.text(find(run, "t"))


def _label(settings: Element | None, counts: dict[int, int], bulleted: bool) -> str:
    depth = min(markup.integer(markup.attribute(settings, "lvl")), 8)
    automatic = find(settings, "buAutoNum")
    for level in [level for level in counts if level > depth or (level == depth and automatic is None)]:
        del counts[level]
    if automatic is not None:
        counts[depth] = counts.get(depth, markup.integer(automatic.get("startAt"), 1) - 1) + 1
        scheme = automatic.get("type", "")
        number = numeral(counts[depth], _NUMBER_STYLES.get(scheme[:7], "decimal"))
        form = "({})" if scheme.endswith("ParenBoth") else "{})" if scheme.endswith("ParenR") else "{}."
        return f"{'  ' * depth}{form.format(number)} "
    if find(settings, "buNone") is None and (bulleted or find(settings, "buChar") is not None):
        return f"{'  ' * depth}- "
    return ""


def _diagram(part: Part) -> Iterator[str]:
    """SmartArt as the outline it was typed in: an organisation chart means little without its levels."""
    links = [link for link in find_all(part.root, "cxnLst/cxn") if link.get("type", "parOf") == "parOf"]
    parents = {link.get("destId"): link for link in links}

    def position(point: Element) -> list[int]:
        path: list[int] = []
        key = point.get("modelId")
        while key in parents and len(path) <= len(links):
            path.insert(0, markup.integer(parents[key].get("srcOrd")))
            key = parents[key].get("srcId")
        return path

    for point in sorted(find_all(part.root, "ptLst/pt"), key=position):
        if text := re.sub(r"\s+", " ", " ".join(paragraphs(find(point, "t"), part))):
            yield f"{'  ' * (len(position(point)) - 1)}- {text}"
