from pypdf import PdfReader

from deskhand.tools.edit_pdf import edit_pdf
from tests.documents.editing.samples import numbered_pdf, page_numbers


def test_pages_of_several_files_become_one(bench):
    (bench.work / "a.pdf").write_bytes(numbered_pdf(3))
    (bench.work / "b.pdf").write_bytes(numbered_pdf(2))
    result = bench.call(edit_pdf, sources=[{"path": "a.pdf", "pages": 3}, {"path": "b.pdf"}], save_as="all.pdf")
    assert page_numbers((bench.work / "all.pdf").read_bytes()) == [3, 1, 2]
    assert result.changes.notes == ("Pages 3 of a.pdf (1 of 3)", "All pages of b.pdf (2 of 2)")


def test_a_split_is_one_changeset_of_files_that_sort(bench):
    (bench.work / "a.pdf").write_bytes(numbered_pdf(11))
    bench.call(edit_pdf, sources=[{"path": "a.pdf"}], save_as="parts/a.pdf", split_every=5)
    made = {path.name: len(PdfReader(path).pages) for path in (bench.work / "parts").iterdir()}
    assert made == {"a-01-05.pdf": 5, "a-06-10.pdf": 5, "a-11.pdf": 1}
