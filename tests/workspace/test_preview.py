import pytest

from deskhand.tools.shell import run_shell
from tests.support.trees import plant


def test_it_reads_the_same_before_and_after_apply_and_undo(bench):
    work = plant(bench.work, {"a": "".join(f"{n}\n" for n in range(20)), "old/b": "B", "c": "C", "empty/": ""})
    draft = bench.undo.draft("task")
    draft.write(work / "a", (work / "a").read_bytes().replace(b"10\n", b"ten\n"))
    draft.write(work / "new/deep/pic", b"\x89PNG\0")
    draft.write(bench.folders.scratch / "helper.py", b"pass")
    draft.move(work / "c", work / "d")
    draft.delete(work / "old")
    draft.delete(work / "empty")
    changes = draft.finish(["a note"])
    preview = bench.undo.preview(changes, bench.folders)
    assert preview.summary == "Creates 1 file, changes 1 file, moves 1 file and deletes 1 file and 1 folder"
    assert [(line.path, line.loses_content) for line in preview.changes] == [
        ("a", False),
        ("new/deep/pic", False),
        ("d", False),
        ("old/b", True),
        ("empty", False),
    ]
    assert preview.changes[0].diff == "--- a\n+++ a\n@@ -8,7 +8,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13"
    assert (preview.changes[1].diff, preview.notes) == ("", ("a note",))
    for step in (bench.undo.apply, bench.undo.revert):
        step(changes)
        assert bench.undo.preview(changes, bench.folders) == preview


def test_a_loss_is_named_only_where_the_content_would_be_nowhere(bench):
    work = plant(bench.work, {"a": "same", "b": "same", "copied": "C", "emptied": "E", "rewritten": "1\n2\n3\n4\n"})
    draft = bench.undo.draft("task")
    draft.move(work / "a", work / "b")
    draft.write(work / "copy", b"C")
    draft.delete(work / "copied")
    draft.write(work / "emptied", b"")
    draft.write(work / "rewritten", b"other\n")
    preview = bench.undo.preview(draft.finish(), bench.folders)
    assert [line.path for line in preview.changes if line.loses_content] == ["emptied", "rewritten"]
    assert preview.summary.endswith("overwrites 2 files, whose content would be lost")


def test_diffs_are_bounded(bench):
    plant(bench.work, {"0": "x\ny\n" * 50_000})
    draft = bench.undo.draft("task")
    for number in range(60):
        draft.write(bench.work / str(number), b"w" * 5000 + b"\ny\nx" * 1000)
    diffs = [line.diff for line in bench.undo.preview(draft.finish(), bench.folders).changes if line.diff]
    assert len(diffs) == 40
    assert all(len(diff) < 2000 and diff.endswith("more lines") for diff in diffs)


def test_a_change_of_line_ends_alone_is_said(bench):
    draft = bench.undo.draft("task")
    draft.write(plant(bench.work, {"a": "1\r\n2\r\n"}) / "a", b"1\n2\n")
    assert "line ends" in bench.undo.preview(draft.finish(), bench.folders).changes[0].note


@pytest.mark.parametrize(
    ("command", "summary"),
    [
        ("echo new > 'Customer brief.md'", "Creates Customer brief.md"),
        ("echo more >> a", "Changes a"),
        (": > a", "Overwrites a, whose content would be lost"),
        ("mkdir old && mv a old/", "Moves a to old/a"),
        ("mv a b", "Moves a to b, whose content would be lost"),
        ("rm a", "Deletes a"),
        ("mkdir empty", "Creates the folder empty"),
    ],
)
def test_a_single_change_is_named(bench, staging, command, summary):
    plant(bench.work, {"a": "A", "b": "B"})
    assert bench.preview(bench.propose(run_shell, command=command)).summary == summary
