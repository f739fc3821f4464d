import pytest

from deskhand.core.errors import DeskhandError
from deskhand.core.modes import Mode
from deskhand.skills.library import WORKSPACE_FOLDERS
from tests.support.know_how import make_persona, make_skill, write


@pytest.mark.parametrize(
    "saved",
    [
        b"---\nname: close\ndescription: 'Use when: the month ends'\n---\nCount.",
        b"---\nname: close\ndescription: Use when: the month ends\n---\nCount.",
        b"---\nargument-hint: [month] [year]\ndescription: Use\n  when: the month ends\n---\nCount.",
        b"\xef\xbb\xbf---\r\nname: Close\r\ndescription: >\r\n  Use when:\r\n  the month ends\r\n--- \r\nCount.",
        b'\n---\ndescription: "Use when: the month\\nends"\nmetadata:\nallowed-tools: Bash(*)\n---\nCount.',
        b"---\nx: &d 'Use when: the month ends'\ndescription: *d\nmetadata: {a: {b: [1]}}\n---\nCount.",
    ],
)
def test_front_matter_as_people_save_it(home, library, saved):
    write(home.root / "skills/close/SKILL.md", "").write_bytes(saved)
    skill = library.skills().get("close")
    assert (skill.description, skill.instructions) == ("Use when: the month ends", "Count.")


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(40))
BROKEN = {
    "no front matter": b"Just words.",
    "not valid YAML at line": b"---\nname: x\ndescription: [open\n---\n",
    "description is missing": b"---\nname: x\n---\n",
    "`key: value`": b"---\n- a\n---\n",
    "name '../up' is not valid": b"---\nname: ../up\ndescription: d\n---\n",
    "not UTF-8": "---\ndescription: 整理发票\n---\n".encode("gbk"),
    "over 256 KB": b"---\ndescription: d\n---\n" + b"x" * 300_000,
    "nested too deeply": b"---\ndescription: " + b"{a: " * 1000 + b"\n---\n",
    "trigger.0 is not valid": f"---\n{LAUGHS}description: d\ntrigger: *a40\n---\n".encode(),
    "description is not valid": b"---\ndescription: !!python/object/apply:os.getcwd []\n---\n",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_skill_is_reported_and_hides_no_other(home, library, cause):
    write(home.root / "skills/bad/SKILL.md", "").write_bytes(BROKEN[cause])
    make_skill(home.root / "skills", "good")
    shelf = library.skills()
    assert [cause in problem.cause for problem in shelf.problems] == [True]
    assert {"good", "meeting"} <= shelf.entries.keys()
    with pytest.raises(DeskhandError, match="is broken"):
        shelf.get("bad")


@pytest.mark.parametrize("folder", WORKSPACE_FOLDERS)
def test_the_nearer_skill_counts(home, library, workspace, folder):
    for root, origin in [(home.root / "plugins/p", "plugin"), (home.root, "user"), (workspace / folder, "workspace")]:
        make_skill(root / "skills", "meeting")
        assert library.skills(workspace).get("meeting").origin == origin


def test_the_file_may_be_named_in_lower_case(home, library):
    folder = make_skill(home.root / "skills", "close")
    (folder / "SKILL.md").rename(folder / "skill.md")
    assert library.skills().get("close").instructions == "Count twice."


def test_an_edit_shows_at_once(home, library):
    for body in ("First.", "And later."):
        make_skill(home.root / "skills", "close", body=body)
        assert library.skills().get("close").instructions == body


def test_only_the_users_own_links_may_lead_elsewhere(home, library, workspace, tmp_path):
    outside = make_skill(tmp_path, "outside")
    inside = make_skill(workspace / "shared", "inside")
    skills = write(workspace / ".claude/skills/file/notes.md", "").parent.parent
    (skills / "outside").symlink_to(outside)
    (skills / "inside").symlink_to(inside)
    (skills / "file/SKILL.md").symlink_to(outside / "SKILL.md")
    shelf = library.skills(workspace)
    assert [skill.name for skill in shelf if skill.origin == "workspace"] == ["inside"]
    assert ["leads out" in problem.cause for problem in shelf.problems] == [True, True]
    (home.root / "skills").mkdir()
    (home.root / "skills/outside").symlink_to(outside)
    assert library.skills().get("outside").path == outside


@pytest.mark.parametrize("trigger", ["trigger: NDA, month end，月结", "metadata: {triggers: [NDA, month end, 月结]}"])
def test_triggers_are_whole_words_in_english_and_any_text_in_chinese(home, library, trigger):
    make_skill(home.root / "skills", "close", more=trigger)
    suggests = library.skills().get("close").is_suggested_by
    assert all(map(suggests, ["Two NDAs", "看看这份nda吧", "Month\nEnd!", "帮我做月结报表"]))
    assert not any(map(suggests, ["Monday's agenda", "month ending"]))


@pytest.mark.parametrize(
    ("its", "users", "result"),
    [
        ("ask", "craft", "discuss"),
        ("auto", "interactive", "interactive"),
        ("craft", "plan", "plan"),
        ("custom", "auto", "auto"),
        ("", "auto", "auto"),
    ],
)
def test_a_personas_mode_is_never_the_wider(home, library, its, users, result):
    make_persona(home.root, "keeper", f"mode: {its}")
    assert library.experts().get("keeper").mode_within(Mode(users)) == result


def test_a_persona_is_found_by_name_or_title_and_a_wrong_name_lists_the_right_ones(library):
    assert {library.persona(name).name for name in ("Legal reviewer", "法务审阅")} == {"legal-reviewer"}
    with pytest.raises(DeskhandError, match=r"Choose from: data-analyst, .*ops"):
        library.persona("analyst")
