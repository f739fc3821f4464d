import io

import pytest
from pypdf import PdfReader

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.pdf import Source, combine
from tests.documents.editing.samples import numbered_pdf, page_numbers
from tests.support.machine import shared

FIVE = numbered_pdf(5)


@pytest.mark.parametrize(
    ("pages", "expected"), [("4-", [4, 5]), ("3-1", [3, 2, 1]), ("1， 1, last", [1, 1, 5]), (None, [1, 2, 3, 4, 5])]
)
def test_pages_are_picked_in_the_order_given(pages, expected):
    assert page_numbers(combine([Source("a.pdf", FIVE, pages)]).data) == expected


def test_bookmarks_follow_their_pages():
    merged = PdfReader(io.BytesIO(combine([Source("a.pdf", FIVE, "4"), Source("b.pdf", FIVE, "2")]).data))
    assert [(mark.title, merged.get_destination_page_number(mark)) for mark in merged.outline] == [
        ("Part 4", 0),
        ("Part 2", 1),
    ]


def test_two_copies_of_a_form_keep_their_own_fields():
    form = Source("form.pdf", shared("data/office/pdf/tika-testPDF_acroform3.pdf").read_bytes())
    once, twice = (PdfReader(io.BytesIO(combine([form] * n).data)).get_form_text_fields(True) for n in (1, 2))
    assert len(twice) == 2 * len(once) > 0


def test_a_file_that_opens_without_a_password_can_be_used():
    data = numbered_pdf(2, user_password="", owner_password="secret")
    assert page_numbers(combine([Source("a.pdf", data, "2")]).data) == [2]


@pytest.mark.parametrize(
    ("data", "pages", "cause"),
    [
        (FIVE, "2-9", "has pages 1 to 5"),
        (FIVE, "0", "has pages 1 to 5"),
        (FIVE, "odd", "does not name pages"),
        (FIVE[:300], None, "damaged"),
        (numbered_pdf(1, user_password="secret"), None, "password"),
    ],
    ids=["beyond", "zero", "words", "cut", "locked"],
)
def test_bad_input_is_refused_with_its_cause(data, pages, cause):
    with pytest.raises(DeskhandError, match=cause):
        combine([Source("a.pdf", data, pages)])
