"""Whole jobs through the real command, each with one approval and one undo."""

import shutil

import docx
import pytest

from tests.support.desk import contents
from tests.support.machine import shared
from tests.support.model_server import call

SOURCES = {
    "notes.docx": ("docx/markitdown-test_with_comment.docx", "This is a test comment"),
    "stock.xlsx": ("xlsx/calamine-inventory-table.xlsx", "B3: Banana"),
    "report.pdf": ("pdf/markitdown-SPARSE-2024-INV-1234_borderless_table.pdf", "Overall Accuracy: 97.2%"),
}
BRIEF = "# Customer brief\n\n## Stock\n\n| Fruit | Units |\n|-|-|\n| Banana | 200 |\n\n## 来源\n\n- report.pdf\n"


def test_a_folder_of_documents_becomes_a_word_brief(deskhand, model_server):
    for name, (sample, _) in SOURCES.items():
        shutil.copy(shared(f"data/office/{sample}"), deskhand.folder / name)
    original = contents(deskhand.folder)
    model_server.script(
        [call("todo_write", todos=[{"content": "Write the brief", "status": "in_progress"}]), call("list_files")],
        [call("read_file", path=name) for name in SOURCES],
        call("create_document", path="Customer brief.docx", markdown=BRIEF),
        call("todo_write", todos=[{"content": "Write the brief", "status": "done"}]),
        "Here is the [brief](artifact:Customer brief.docx).",
    )
    goal = "Write a customer brief from the notes and numbers here"
    assert "▸ Write the brief" in deskhand("run", goal, "--model", model_server.model, code=3).stdout
    assert all(phrase in str(model_server.requests[-1]) for _, phrase in SOURCES.values())
    assert contents(deskhand.folder) == original

    [ask] = deskhand.json("inbox")
    path = deskhand.folder / "Customer brief.docx"
    assert str(path) in deskhand("approve", ask["id"]).stdout
    brief = docx.Document(path)
    assert [p.text for p in brief.paragraphs if p.style.name.startswith("Heading")] == ["Stock", "来源"]
    assert brief.tables[0].cell(1, 1).text == "200"

    deskhand("undo", ask["task"])
    assert contents(deskhand.folder) == original


@pytest.mark.usefixtures("staging")
def test_a_messy_folder_is_tidied_by_shell(deskhand, model_server):
    for name in ("a.pdf", "b.jpg", "old/a.pdf", "junk.tmp"):
        (deskhand.folder / name).parent.mkdir(exist_ok=True)
        (deskhand.folder / name).write_text(f"content of {name}")
    original = contents(deskhand.folder)
    tidy = "mkdir docs photos && mv a.pdf docs && mv old/a.pdf docs && mv *.jpg photos && rm -r old *.tmp"
    model_server.script(call("run_shell", command="find . -type f"), call("run_shell", command=tidy), "Tidied.")
    deskhand("run", "Tidy this folder", "--model", model_server.model, code=3)

    [ask] = deskhand.json("inbox")
    assert {change["path"] for change in ask["changes"] if change["loses_content"]} == {"a.pdf", "junk.tmp"}
    assert [change["path"] for change in ask["changes"] if "would be lost" in change["note"]] == ["a.pdf"]
    deskhand("approve", ask["id"])
    assert list(contents(deskhand.folder)) == ["docs", "docs/a.pdf", "photos", "photos/b.jpg"]

    deskhand("undo", ask["task"])
    assert contents(deskhand.folder) == original
