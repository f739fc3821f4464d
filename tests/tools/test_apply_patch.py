import difflib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.core.errors import DeskhandError
from deskhand.tools.edit_files import apply_patch
from deskhand.tools.patch_hunks import patched
from deskhand.tools.patch_syntax import parse_patch
from deskhand.tools.text_files import TextFile
from tests.support.trees import plant, texts

HEAD = "--- a/f.txt\n+++ b/f.txt\n"
LINES = st.lists(st.sampled_from(["a\n", "b\n", "\n", " a\n", "-- c\n", "+ d\n", "```\n", "@@ e\n"]), max_size=12)


@settings(max_examples=400)
@given(LINES, LINES, st.integers(0, 3))
def test_any_true_diff_gives_its_target(old, new, context):
    if patch := "".join(difflib.unified_diff(old, new, "a/f", "b/f", n=context)):
        (part,) = parse_patch(patch)
        assert patched(TextFile.of("".join(old).encode(), "f"), part.hunks, "f") == "".join(new).encode()


@pytest.mark.parametrize(
    "patch",
    [
        HEAD + "@@ -40,9 +40,1 @@ def f():\n one\n \n-two\n+2\n three\n",
        HEAD + "@@\none\n\n-two\n+2\n\n\n",
        HEAD + "@@ ... @@\n-two  \n+2",
        "Here it is:\n```diff\n--- f.txt\n+++ f.txt\n-two\n+2\n```\nThat should do it.",
        "--- f.txt.orig\t2026-01-01 10:00:00\n+++ f.txt 2026-01-02 10:00:00 +0000\n@@ -3 +3 @@\n-two\n+2\n",
        "diff --git a/f.txt b/f.txt\r\nindex 1..2\r\n--- a/f.txt\r\n+++ b/f.txt\r\n@@ -3 +3 @@\r\n-two\r\n+2\r\n",
        "*** Begin Patch\n*** Update File: f.txt\n@@ one\n-two\n+2\n*** End Patch",
    ],
)
def test_diffs_as_models_write_them(bench, patch):
    plant(bench.work, {"f.txt": "one\n\ntwo\nthree\n"})
    bench.call(apply_patch, patch=patch)
    assert texts(bench.work) == {"f.txt": "one\n\n2\nthree\n"}


@pytest.mark.parametrize(
    "patch",
    [
        '--- /dev/null\n+++ "b/d/\\345\\221\\250 1.md"\n@@ -0,0 +1 @@\n+new\n'
        "--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-G\n"
        "diff --git a/from b/to\nsimilarity index 50%\nrename from from\nrename to to\n"
        "--- a/from\n+++ b/to\n@@ -1 +1 @@\n-F\n+T\n",
        "*** Begin Patch\n*** Add File: d/周 1.md\n+new\n*** Delete File: gone\n"
        "*** Update File: from\n*** Move to: to\n@@\n-F\n+T\n*** End Patch\n",
    ],
)
def test_create_delete_and_rename_are_one_changeset(bench, patch):
    plant(bench.work, {"gone": "G\n", "from": "F\n"})
    result = bench.propose(apply_patch, patch=patch)
    assert bench.preview(result).changes[-1].diff.endswith("-F\n+T")
    bench.accept(result)
    assert texts(bench.work) == {"d/周 1.md": "new\n", "to": "T\n"}
    bench.undo.revert(result.changes)
    assert texts(bench.work) == {"gone": "G\n", "from": "F\n"}


@pytest.mark.parametrize(
    ("before", "hunks", "after"),
    [
        (b"\xef\xbb\xbfa\r\nb\nc\r\n", "@@\n-a\n+A\n+A2\n b\n c\n+d\n", b"\xef\xbb\xbfA\r\nA2\r\nb\nc\r\nd\r\n"),
        (b"caf\xe9 au lait\nb", "@@\n-b\n+B\n", b"caf\xe9 au lait\nB"),
        (b"a", "@@\n a\n+b\n", b"a\nb"),
        (b"a", "@@\n-a\n\\ No newline at end of file\n+a\n", b"a\n"),
        (b"a\n", "@@\n-a\n+a\n\\ No newline at end of file\n", b"a"),
        (b"x\n1\n2\n3\nx\n", "@@ -6 +6 @@\n-x\n+y\n", b"x\n1\n2\n3\ny\n"),
        (b"a\nb\n", "@@\n-b\n+B\n@@\n-a\n+A\n", b"A\nB\n"),
        (b"\ta\n\tb\n", "@@\n     a\n-    b\n+\tB\n", b"\ta\n\tB\n"),
    ],
)
def test_only_the_marked_lines_change(bench, before, hunks, after):
    plant(bench.work, {"f.txt": before})
    bench.call(apply_patch, patch=HEAD + hunks)
    assert (bench.work / "f.txt").read_bytes() == after


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (HEAD + "@@\n-absent\n+y\n", "Hunk 1 of f.txt does not fit the file: it has no line 'absent'"),
        (HEAD + "@@\n-x\n+y\n", "fits at lines 1, 3"),
        (HEAD + "@@\n-m\n+y\n@@\n-m\n+z\n", "same lines"),
        (HEAD, "no lines to change"),
        ("--- /dev/null\n+++ b/f.txt\n@@\n+y\n", "have not read it"),
        ("--- a/f.txt\n+++ /dev/null\n@@\n-other\n", "does not fit"),
        ("--- /dev/null\n+++ b/../out\n@@\n+y\n", "request_directory"),
        ("--- /dev/null\n+++ b/a.docx\n@@\n+y\n", "create_document"),
        ("diff --git a/f.txt b/first\nrename from f.txt\nrename to first\n", "already exists"),
    ],
)
def test_one_bad_part_fails_the_whole_patch(bench, patch, cause):
    plant(bench.work, {"f.txt": "x\nm\nx\n"})
    with pytest.raises(DeskhandError, match=cause):
        bench.call(apply_patch, patch="--- /dev/null\n+++ b/first\n@@\n+1\n" + patch)
    assert texts(bench.work) == {"f.txt": "x\nm\nx\n"}


def test_text_that_is_no_patch_says_what_one_looks_like(bench):
    with pytest.raises(DeskhandError, match="--- a/NAME"):
        bench.call(apply_patch, patch="@@\n-a\n+b")
