import pytest

from deskhand.core.errors import DeskhandError
from deskhand.tools.arrange_files import delete_files, move_files
from tests.support.trees import plant, snapshot, texts


def move(bench, *pairs):
    return bench.call(move_files, moves=[{"source": source, "destination": to} for source, to in pairs])


def test_two_files_of_one_name_into_one_folder_warns_and_undo_brings_both_back(bench):
    before = snapshot(plant(bench.work, {"x/a.txt": "first", "y/a.txt": "second"}))
    result = move(bench, ("x/a.txt", "all/"), ("y/a.txt", "all/"))
    preview = bench.preview(result)
    assert preview.summary == "Moves 2 files and overwrites 1 file, whose content would be lost"
    assert [line.loses_content for line in preview.changes] == [False, True]
    assert "replaced another file" in result.text
    bench.undo.revert(result.changes)
    assert snapshot(bench.work) == before


@pytest.mark.parametrize(
    ("pairs", "after"),
    [
        ([("1", "2"), ("2", "3")], {"2": "one", "3": "two", "d/x": "X"}),
        ([("1", "2"), ("2", "1")], {"2": "one", "1": "two", "d/x": "X"}),
        ([("1", "t"), ("2", "1"), ("t", "2")], {"2": "one", "1": "two", "d/x": "X"}),
        ([("1", "t"), ("t", "u")], {"u": "one", "2": "two", "d/x": "X"}),
        ([("1", "d"), ("1", "d")], {"d/1": "one", "2": "two", "d/x": "X"}),
        ([("d", "new/deep/")], {"1": "one", "2": "two", "new/deep/d/x": "X"}),
        ([("d/", "e/")], {"1": "one", "2": "two", "e/x": "X"}),
        ([("d/x", "."), ("1", "1")], {"1": "one", "2": "two", "x": "X"}),
    ],
)
def test_moves_mean_what_a_person_would_mean(bench, pairs, after):
    before = snapshot(plant(bench.work, {"1": "one", "2": "two", "d/x": "X"}))
    result = move(bench, *pairs)
    assert texts(bench.work) == after
    bench.undo.revert(result.changes)
    assert snapshot(bench.work) == before


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("a.pdf", "Invoices"), ("b.pdf", "Invoices")], "write Invoices/"),
        ([("a.pdf", "c.pdf"), ("absent", "x")], "does not exist"),
        ([("d", "d/inner")], "into itself"),
        ([("d", "e/")], "is a folder"),
        ([("d", "a.pdf")], "is a file"),
        ([("a.pdf", "b.pdf/")], "cannot be a folder"),
        ([("a.pdf", "../a.pdf")], "request_directory"),
        ([(".", "scratch:all")], "granted folder"),
    ],
)
def test_a_bad_move_moves_nothing(bench, pairs, cause):
    before = snapshot(plant(bench.work, {"a.pdf": "A", "b.pdf": "B", "d/x": "X", "e/d/y": "Y"}))
    with pytest.raises(DeskhandError, match=cause):
        move(bench, *pairs)
    assert snapshot(bench.work) == before


def test_a_link_is_moved_and_deleted_without_its_target(bench, tmp_path):
    outside = plant(tmp_path / "outside", {"a": "A"})
    (bench.work / "link").symlink_to(outside)
    move(bench, ("link", "d/link"))
    bench.call(delete_files, paths=["d/link/"])
    assert (list(snapshot(bench.work)), texts(outside)) == (["d"], {"a": "A"})


def test_paths_that_overlap_are_deleted_once_and_come_back(bench):
    before = snapshot(plant(bench.work, {"d/a": "A", "d/empty/": "", "b": "B"}))
    result = bench.call(delete_files, paths=["d", "d/a", "b", "./b"])
    assert snapshot(bench.work) == {}
    bench.undo.revert(result.changes)
    assert snapshot(bench.work) == before


@pytest.mark.parametrize("path", [".", "d/..", "*", "d/absent", "attachment:a", "scratch:"])
def test_a_bad_delete_deletes_nothing(bench, path):
    plant(bench.work, {"d/a": "A"})
    with pytest.raises(DeskhandError):
        bench.call(delete_files, paths=["d", path])
    assert texts(bench.work) == {"d/a": "A"}
