import docx
import pytest

from deskhand.core.errors import DeskhandError
from deskhand.core.results import Checked
from deskhand.tools.create_document import create_document
from tests.support.writing import image


def test_a_document_is_proposed_with_its_problems_and_written_only_when_accepted(bench):
    result = bench.propose(create_document, path="out/周报.pptx", markdown="# T\n## A\nDear {{name}}")
    assert not (bench.work / "out").exists()
    assert (
        result.text == "Saved out/周报.pptx.\nProblem: Placeholders are left in the text: {{name}}.\nIt has 2 slides."
    )
    (fact,) = (fact for fact in result.facts if isinstance(fact, Checked))
    assert (fact.path, fact.checked[0], len(fact.problems)) == ("out/周报.pptx", "opens", 1)
    bench.accept(result)
    assert (bench.work / "out/周报.pptx").read_bytes().startswith(b"PK")


def test_images_and_templates_come_from_the_granted_folders_only(bench):
    (bench.work / "out").mkdir()
    for path in ("top.png", "out/beside.png", "../private.png"):
        (bench.work / path).write_bytes(image())
    (bench.work / "link.png").symlink_to(bench.work.parent / "private.png")
    template = docx.Document()
    template.sections[0].header.paragraphs[0].text = "Larkfield Ltd"
    template.save(bench.work / "letterhead.docx")
    sources = ("top.png", "beside.png", "../top.png", "../../private.png", "link.png", "absent.png")
    markdown = "\n\n".join(f"![]({source})" for source in sources)
    result = bench.call(create_document, path="out/a.docx", markdown=markdown, template="letterhead.docx")
    made = docx.Document(bench.work / "out/a.docx")
    assert (len(made.inline_shapes), made.sections[0].header.paragraphs[0].text) == (3, "Larkfield Ltd")
    assert result.text.count("outside the granted folders") == 2
    assert "There is no file out/absent.png" in result.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "theirs.docx"}, "have not read it"),
        ({"path": "../a.docx"}, "outside the granted folders"),
        ({"path": "a.docx", "template": "absent.docx"}, "no file absent.docx"),
        ({"path": "a.docx", "template": "theirs.docx"}, "may be damaged"),
    ],
)
def test_a_bad_call_names_its_cause(bench, arguments, cause):
    (bench.work / "theirs.docx").write_text("not a document")
    with pytest.raises(DeskhandError, match=cause):
        bench.propose(create_document, markdown="a", **arguments)


def test_the_description_is_short_and_its_example_works(bench):
    description = create_document.spec.description
    assert len(description.encode()) < 700
    example = description[description.index("```") : description.rindex("```") + 3]
    assert bench.propose(create_document, path="a.pptx", markdown=example).text == "Saved a.pptx.\nIt has 1 slide."


def test_the_card_of_a_long_document_goes_on_with_its_headings(bench):
    markdown = "# Log\n\n" + "A line.\n\n" * 400 + "## The end\n\nBye."
    notes = bench.propose(create_document, path="a.html", markdown=markdown).changes.notes
    assert (*notes[:2], *notes[-2:]) == ("# Log", "A line.", "## The end", "… and 102 more lines")
