"""Files from the test suites of Tika, POI, markitdown and others, against what those suites expect of them."""

import json

import pytest

from deskhand.core.errors import DeskhandError
from tests.support.machine import SHARED, shared

INDEX = SHARED / "data/office/expected.json"
EXPECTED = json.loads(INDEX.read_text(encoding="utf-8")) if INDEX.exists() else {}
LISTS = ("contains", "attachments", "comment_authors", "sheets", "merged", "vba_modules")
NOT_SHOWN_BY_OFFICE = {
    "docx/tika-testWORD_2006ml.docx": ["Click or tap to enter a date"],  # The prompt of a control that is filled in.
    "xlsx/tika-testEXCEL-formats.xlsx": ["2%"],  # 0.025 rounds to 3%, which is expected too.
}


def having(*keys):
    return [name for name, expected in EXPECTED.items() if expected.keys() & set(keys)]


@pytest.mark.parametrize("name", having(*LISTS))
def test_the_expected_text_is_there(read, name):
    text = "\n".join(read(shared(f"data/office/{name}")))
    missing = [phrase for key in LISTS for phrase in EXPECTED[name].get(key, []) if phrase not in text]
    assert missing == NOT_SHOWN_BY_OFFICE.get(name, [])


@pytest.mark.parametrize("name", having("cells", "dates", "formulas"))
def test_values_and_formulas_are_at_their_addresses(read, name):
    cells = {}
    for line in read(shared(f"data/office/{name}")):
        cells = dict(cell.partition(": ")[::2] for cell in line.split(" | ")) | cells
    expected = EXPECTED[name]
    for address, value in (expected.get("cells", {}) | expected.get("dates", {})).items():
        assert cells[address].partition(" [")[0] == str(value)
    for address, formula in expected.get("formulas", {}).items():
        assert cells[address].endswith(f"[={formula}]")


@pytest.mark.parametrize("name", having("dtstart"))
def test_an_event_starts_at_its_local_time(read, name):
    assert f"Start: {EXPECTED[name]['dtstart']['local']}-03:00" in "\n".join(read(shared(f"data/office/{name}")))


@pytest.mark.parametrize("name", having("refused"))
def test_a_password_is_named_as_the_cause(read, name):
    with pytest.raises(DeskhandError, match="protected by a password"):
        read(shared(f"data/office/{name}"))
