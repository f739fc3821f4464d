import io

import pptx
import pytest

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.document import edit_document
from deskhand.documents.editing.edits import Edit
from tests.documents.editing.samples import changed_parts, saved


@pytest.fixture(scope="module")
def deck():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 6))
    for text, bold in (("Sales ", None), ("ro", True), ("se in Q3", None)):
        run = first.shapes.title.text_frame.paragraphs[0].add_run()
        run.text, run.font.bold = text, bold
    first.placeholders[1].text = "North\vand east\nSouth"
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Stress Q3"
    table = second.shapes.add_table(2, 2, 0, 0, 4_000_000, 900_000).table
    for cell, text in zip(table.iter_cells(), ["Item", "Price", "Tea", "3.5"], strict=True):
        cell.text = text
    return saved(deck)


def edit(deck, *edits):
    data = edit_document(deck, [Edit(**each) for each in edits]).data
    return data, pptx.Presentation(io.BytesIO(data)).slides


def test_text_changes_across_runs_and_in_notes(deck):
    data, slides = edit(deck, {"find": "Q3", "replace": "Q4", "occurrence": "all"}, {"find": "rose", "replace": "rode"})
    runs = slides[0].shapes.title.text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold) for run in runs] == [("Sales ", None), ("ro", True), ("de in Q4", None)]
    assert slides[0].notes_slide.notes_text_frame.text == "Stress Q4"
    assert changed_parts(deck, data) == {"ppt/slides/slide1.xml", "ppt/notesSlides/notesSlide1.xml"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"find": "South", "insert_after": "West"}, [("North\vand east", 0), ("South", 1), ("West", 1)]),
        ({"find": "South", "replace": "South\nWest"}, [("North\vand east", 0), ("South", 1), ("West", 1)]),
        ({"find": "North and", "delete": "paragraph"}, [("South", 1)]),
        ({"find": "east\nSouth", "delete": "paragraph"}, [("", 1)]),
    ],
)
def test_bullets_come_and_go_at_their_level(deck, change, expected):
    frame = edit(deck, change)[1][0].placeholders[1].text_frame
    assert [(each.text, each.level) for each in frame.paragraphs] == expected


def test_rows_come_and_go(deck):
    _, slides = edit(deck, {"find": "Tea", "insert_rows": [["Jam", "4"], ["Ale"]], "delete": "row"})
    assert [cell.text for cell in slides[1].shapes[0].table.iter_cells()] == ["Item", "Price", "Jam", "4", "Ale", ""]


def test_review_features_are_refused_rather_than_dropped(deck):
    with pytest.raises(DeskhandError, match="Word documents only"):
        edit(deck, {"find": "Tea", "comment": "Why?"})
    with pytest.raises(DeskhandError, match="no tracked changes"):
        edit_document(deck, [Edit(find="Tea", replace="Jam")], track_changes=True)
