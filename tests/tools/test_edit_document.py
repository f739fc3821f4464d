import pytest

from deskhand.core.errors import DeskhandError
from deskhand.core.results import Checked
from deskhand.tools.edit_document import edit_document
from tests.documents.editing.samples import paragraph, resolved, word

LEASE = word(paragraph("Rent is due in ten days."))


@pytest.fixture
def lease(bench):
    path = bench.work / "lease.docx"
    path.write_bytes(LEASE)
    return path


def test_an_edit_is_a_proposal_that_a_person_can_read(bench, lease):
    result = bench.propose(edit_document, path="lease.docx", edits=[{"find": "ten", "replace": "{{term}}"}])
    assert lease.read_bytes() == LEASE
    assert result.changes.notes == ("Problem: Placeholders are left in the text: {{term}}.", "“ten” → “{{term}}”")
    (checked,) = (fact for fact in result.facts if isinstance(fact, Checked))
    assert "opens" in checked.checked
    assert "{{term}}" in checked.problems[0]
    assert checked.problems[0] in result.text
    bench.accept(result)
    assert resolved(lease.read_bytes(), accept=True) == ["Rent is due in {{term}} days."]


def test_a_redline_can_be_a_copy_but_replaces_nothing_unseen(bench, lease):
    arguments = {"path": "lease.docx", "edits": [{"find": "ten", "replace": "five"}], "track_changes": True}
    bench.call(edit_document, **arguments, save_as="out/redline.docx")
    assert lease.read_bytes() == LEASE
    assert resolved((bench.work / "out/redline.docx").read_bytes(), accept=False) == ["Rent is due in ten days."]
    (bench.work / "other.docx").write_bytes(LEASE)
    with pytest.raises(DeskhandError, match="have not read it"):
        bench.call(edit_document, **arguments, save_as="other.docx")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "lease.docx"}, r"Nothing was changed in lease\.docx\. Edit 2"),
        ({"path": "lease.pdf"}, "pick pages with edit_pdf"),
        ({"path": "none.docx"}, "no file none.docx"),
        ({"path": "lease.docx", "save_as": "lease.pdf"}, "must end in .docx"),
    ],
)
def test_a_failure_changes_nothing(bench, lease, arguments, cause):
    with pytest.raises(DeskhandError, match=cause):
        bench.call(edit_document, **arguments, edits=[{"find": "ten", "replace": "5"}, {"find": "x", "replace": ""}])
    assert [path.read_bytes() for path in bench.work.iterdir()] == [LEASE]


def test_stop_ends_an_edit(bench, lease):
    lease.write_bytes(word(*[paragraph("Rent is due in ten days.")] * 5000))
    bench.stopping.set()
    with pytest.raises(DeskhandError, match=r"Nothing was changed.*stopped"):
        bench.call(edit_document, path="lease.docx", edits=[{"find": "ten", "replace": "five", "occurrence": "all"}])
