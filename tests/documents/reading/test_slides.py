import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE


@pytest.fixture
def deck(tmp_path):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 6))
    first.shapes.title.text = "Results"
    first.placeholders[1].text = "Sales rose\nIn the east"
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Pause here"
    second.element.set("show", "0")
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 900_000, 900_000).text = "In a group"
    data = CategoryChartData()
    data.categories = ["East", "West"]
    data.add_series("Sales", [4.4, 7])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 3_000_000, 3_000_000, data)
    deck.core_properties.title, deck.core_properties.author = "Review", ""
    deck.save(tmp_path / "deck.pptx")
    return tmp_path / "deck.pptx"


def test_slides_have_numbers_notes_and_chart_data_but_no_prompts(read, deck):
    assert read(deck) == [
        "# Slide 1: Results",
        "- Sales rose",
        "  - In the east",
        "[Notes] Pause here",
        "# Slide 2 (hidden)",
        "In a group",
        "[Chart (pie)]",
        "|  | Sales |",
        "|---|---|",
        "| East | 4.4 |",
        "| West | 7 |",
        "",
        "[Properties] title: Review",
    ]


@pytest.mark.parametrize("suffix", ["ppt", "odp"])
def test_other_formats_keep_what_matters(read, convert, deck, suffix):
    lines = read(convert(deck, suffix))
    assert {"# Slide 1: Results", "[Notes] Pause here", "# Slide 2 (hidden)", "In a group"} <= set(lines)
    assert "Click to edit" not in "".join(lines)
