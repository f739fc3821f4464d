"""A chart's titles, and the data that it was last drawn from."""

import contextlib
from collections.abc import Iterator
from itertools import groupby

from deskhand.documents.office import markup
from deskhand.documents.office.markup import Element, find, find_all
from deskhand.documents.reading import notation
from deskhand.documents.reading.number_formats import display

_MAX_POINTS = 500

_Points = dict[int, str]


def chart(root: Element | None) -> Iterator[str]:
    kinds = [
        markup.name_of(each) for each in find_all(root, "chart/plotArea/*") if markup.name_of(each).endswith("Chart")
    ]
    kind = ", ".join(dict.fromkeys(each.removesuffix("Chart") for each in kinds))
    yield f"[Chart{f' ({kind})' if kind else ''}] {_title(find(root, 'chart/title'))}".rstrip()
    yield from notation.aside("Axes", ["; ".join(filter(None, map(_title, find_all(root, "chart/plotArea/*/title"))))])
    labels = (_title(label) for label in find_all(root, "//dLbl"))
    yield from notation.aside("Labels", ["; ".join(filter(None, labels))])
    for categories, group in groupby(_series(root), key=lambda series: series[1]):
        columns = [("", categories), *((name, values) for name, _, values in group)]
        indexes = sorted({index for _, points in columns for index in points})
        body = ([[points.get(index, "")] for _, points in columns] for index in indexes[:_MAX_POINTS])
        yield from notation.table([[[name] for name, _ in columns], *body])
        if len(indexes) > _MAX_POINTS:
            yield f"[{len(indexes) - _MAX_POINTS:,} more points are not shown.]"


def _series(root: Element | None) -> Iterator[tuple[str, _Points, _Points]]:
    for number, series in enumerate(find_all(root, "//ser"), 1):
        name = _title(series) or f"Series {number}"
        categories = _points(find_all(series, "cat") + find_all(series, "xVal"))
        sources = find_all(series, "val") + find_all(series, "yVal")
        values = _points(sources)
        if sources and not values:  # Some programs store only where the numbers are.
            values = {0: markup.text(find(sources[0], "//f"))}
        yield name, categories, values
    # Waterfalls, treemaps and the other kinds added in 2016 keep their data apart from their series.
    data = {each.get("id"): each for each in find_all(root, "chartData/data")}
    for series in find_all(root, "//series"):
        source = data.get(markup.value(series, "dataId"))
        yield _title(series), _points(find_all(source, "strDim")), _points(find_all(source, "numDim"))


def _title(owner: Element | None) -> str:
    text = find(owner, "tx")
    paragraphs = ("".join(map(markup.text, find_all(each, "//t"))) for each in find_all(text, "//p"))
    return " ".join(" ".join(paragraphs).split()) or " ".join(map(markup.text, find_all(text, "//v")))


def _points(sources: list[Element]) -> _Points:
    points: _Points = {}
    for source in sources:
        code = markup.text(find(source, "//formatCode"))
        for point in find_all(source, "//pt"):
            index, text = markup.integer(point.get("idx")), markup.text(point).strip()
            if code:
                text = _number(text, point.get("formatCode") or code)
            points[index] = f"{text} / {points[index]}" if index in points else text  # Categories can have levels.
    return points


def _number(text: str, code: str) -> str:
    with contextlib.suppress(ValueError):
        return display(float(text), code)
    return text
