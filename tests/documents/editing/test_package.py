import pytest

from deskhand.core.errors import DeskhandError
from deskhand.documents.office.package import Package
from tests.documents.editing.samples import paragraph, parts, word, zipped
from tests.support.machine import shared

LETTER = word(paragraph("Hello"))


def test_a_part_that_was_only_looked_at_keeps_its_bytes():
    package = Package(LETTER)
    package.xml(package.main)
    assert parts(package.save()) == parts(LETTER)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: LETTER[:-200], "damaged"),
        (lambda: b"plain text", "not an Office file"),
        (lambda: zipped(parts(LETTER) | {"word/document.xml": b"<w:"}), "not valid XML"),
        (lambda: zipped(parts(LETTER) | {"word/document.xml": bytes(20 << 20)}), "inflates"),
        (lambda: zipped({"mimetype": b"application/epub+zip"}), "Only docx"),
        (lambda: shared("data/office/other/tika-testWORD.doc").read_bytes(), "Only docx"),
        (lambda: shared("data/office/docx/tika-testWORD_protected_passtika.docx").read_bytes(), "password"),
    ],
)
def test_a_file_that_cannot_be_edited_is_refused_with_its_cause(make, cause):
    with pytest.raises(DeskhandError, match=cause):
        Package(make()).xml("word/document.xml")
