import codecs

import pytest

from deskhand.core.errors import ConflictError, DeskhandError
from deskhand.tools.arrange_files import move_files
from deskhand.tools.edit_files import replace_in_file, write_file
from deskhand.tools.read_files import read_file
from deskhand.tools.saving import save
from deskhand.workspace.versions import version_of
from tests.support.trees import plant, texts


def test_a_tool_only_proposes(bench):
    result = bench.propose(write_file, path="报告/周报.md", content="你好\n")
    assert list(bench.work.iterdir()) == []
    bench.accept(result)
    assert texts(bench.work) == {"报告/周报.md": "你好\n"}


def test_a_file_is_not_overwritten_unread_or_after_the_user_edited_it(bench):
    plant(bench.work, {"a.txt": "theirs"})
    with pytest.raises(DeskhandError, match="have not read it"):
        bench.call(write_file, path="a.txt", content="mine")
    bench.call(read_file, path="a.txt")
    plant(bench.work, {"a.txt": "edited"})  # The same size and time.
    with pytest.raises(DeskhandError, match="changed since you last read it"):
        bench.call(write_file, path="a.txt", content="mine")
    bench.call(read_file, path="a.txt")
    result = bench.call(write_file, path="a.txt", content="mine")
    bench.undo.revert(result.changes)
    assert texts(bench.work) == {"a.txt": "edited"}


def test_a_task_may_overwrite_its_own_output_also_after_editing_and_moving_it(bench):
    bench.call(write_file, path="d/a.txt", content="one")
    bench.call(replace_in_file, path="d/a.txt", old="one", new="two")
    bench.call(move_files, moves=[{"source": "d", "destination": "e"}, {"source": "e/a.txt", "destination": "b.txt"}])
    bench.call(write_file, path="b.txt", content="three")
    assert texts(bench.work) == {"b.txt": "three"}
    assert bench.call(write_file, path="b.txt", content="three").changes is None


def test_replacing_a_word_does_not_count_as_having_read_the_file(bench):
    plant(bench.work, {"a.txt": "one two"})
    bench.call(replace_in_file, path="a.txt", old="one", new="1")
    with pytest.raises(DeskhandError, match="have not read it"):
        bench.call(write_file, path="a.txt", content="mine")


def test_an_edit_is_not_saved_or_applied_over_a_newer_file(bench):
    path = plant(bench.work, {"a.txt": "one"}) / "a.txt"
    version, result = version_of(path), bench.propose(replace_in_file, path="a.txt", old="one", new="two")
    path.write_text("one more")
    with pytest.raises(ConflictError):
        bench.accept(result)
    with pytest.raises(DeskhandError, match="while it was being edited"):
        save(bench.context(), path, b"two", "Saved.", based_on=version)


@pytest.mark.parametrize(
    ("bom", "text", "encoding"),
    [
        (b"", "Café – “draft” for 5 €\nnaïve\n", "cp1252"),
        (codecs.BOM_UTF8, "a draft\r\n中文\r\n", "utf-8"),
        (b"", "one\r\ndraft\ntwo\rthree\x0c\u2028", "utf-8"),
        (codecs.BOM_UTF16_LE, "名称\tdraft\r\n", "utf-16-le"),
        (codecs.BOM_UTF16_BE, "😀 draft", "utf-16-be"),
        (b"", "客户,状态\r\n北京分公司,draft\r\n", "gbk"),
    ],
)
def test_an_edit_keeps_every_other_byte(bench, bom, text, encoding):
    plant(bench.work, {"a.csv": bom + text.encode(encoding)})
    bench.call(replace_in_file, path="a.csv", old="draft", new="final one")
    assert (bench.work / "a.csv").read_bytes() == bom + text.replace("draft", "final one").encode(encoding)


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (b"a\r\nb\r\n", "a\nb", "a\nx\nb", b"a\r\nx\r\nb\r\n"),
        (b"a\r\nb\nc\r\nd", "a\nb\nc\nd", "A\nb\nc\nD", b"A\r\nb\nc\r\nD"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\r\nb\r\nc", "\nb", "", b"a\r\nc"),
        (b"a.*b\n", ".*", "\\1", b"a\\1b\n"),
    ],
)
def test_line_feeds_stand_for_the_files_own_line_ends(bench, before, old, new, after):
    plant(bench.work, {"a": before})
    bench.call(replace_in_file, path="a", old=old, new=new)
    assert (bench.work / "a").read_bytes() == after


def test_a_rewritten_file_keeps_its_encoding_line_ends_and_mode(bench):
    path = plant(bench.work, {"a.csv": codecs.BOM_UTF8 + b"a\r\n"}) / "a.csv"
    path.chmod(0o750)
    bench.call(read_file, path="a.csv")
    bench.call(write_file, path="a.csv", content="财务\nb\n")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("财务\r\nb\r\n".encode("utf-8-sig"), 0o750)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"old": "total"}, r"more than once in a.txt \(line 1, 2\)"),
        ({"old": "total:  12"}, "nearest is line 1: 'total: 12'"),
        ({"old": ""}, "empty"),
        ({"path": "absent"}, "does not exist"),
        ({"path": "d"}, "not a file"),
        ({"path": "binary"}, "Cannot edit binary"),
        ({"path": "locked"}, "read-only"),
        ({"path": "a.docx"}, "edit_document"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(bench, arguments, cause):
    plant(bench.work, {"a.txt": "total: 12\ntotal\n", "d/": "", "binary": bytes(range(256)), "locked": "x"})
    (bench.work / "locked").chmod(0o444)
    with pytest.raises(DeskhandError, match=cause):
        bench.call(replace_in_file, **{"path": "a.txt", "old": "x", "new": "y"} | arguments)


def test_everywhere_replaces_all(bench):
    plant(bench.work, {"a": "x x\nx"})
    assert "3 places" in bench.call(replace_in_file, path="a", old="x", new="xy", everywhere=True).text
    assert texts(bench.work) == {"a": "xy xy\nxy"}


@pytest.mark.parametrize(
    ("path", "advice"),
    [("a.DOCX", "create_document"), ("a.pdf", "create_document"), ("a.xlsx", "edit_workbook"), ("d/", "folder")],
)
def test_write_file_points_to_the_right_tool(bench, path, advice):
    with pytest.raises(DeskhandError, match=advice):
        bench.call(write_file, path=path, content="x")
