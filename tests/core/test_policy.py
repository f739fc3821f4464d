from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.asks import FolderRequest, Question, answer_in_words
from deskhand.core.changes import Folder
from deskhand.core.effects import Commit, Delete, Fetch, Organise, Propose, Read, Run, Send, Write
from deskhand.core.grants import CommandGrant, DestinationGrant, FolderGrant, HostGrant, PrefixGrant, ToolGrant
from deskhand.core.modes import Mode
from deskhand.core.policy import Authority, judge

WORK = Path("/work-folder")
FILE = WORK / "a.txt"
INSTALL = Run(command="pip install rich", network=True)
GIVEN = {
    "folders": [Folder(path=WORK)],
    "words": ["Send it to jo@example.com."],
    "found_urls": {"https://example.com/a"},
}

MODES = ["discuss", "plan", "interactive", "custom", "craft", "expert", "auto"]
TABLE = [
    (Read(), "allow allow allow allow allow allow allow"),
    (Organise(), "allow allow allow allow allow allow allow"),
    (Propose(), "allow allow allow allow allow allow allow"),
    (Fetch(url="https://example.com/a"), "allow allow allow allow allow allow allow"),
    (Fetch(url="https://example.com/a?leak=1"), "ask ask ask ask ask ask ask"),
    (Write(path=FILE), "deny deny ask ask allow allow allow"),
    (Write(path=FILE, sensitive=True), "deny deny ask ask ask ask ask"),
    (Delete(path=FILE), "deny deny ask ask ask ask allow"),
    (Delete(path=FILE, sensitive=True), "deny deny ask ask ask ask ask"),
    (Run(command="ls"), "allow allow allow allow allow allow allow"),
    (INSTALL, "deny deny ask ask ask ask ask"),
    (Run(command="ls", protection="checkpointed"), "deny deny ask ask ask ask allow"),
    (Run(command="ls", protection="checkpointed", direct=True), "deny deny ask ask ask ask ask"),
    (Run(command="ls", protection="partial"), "deny deny ask ask ask ask ask"),
    (Send(destination="jo@example.com"), "deny deny ask ask ask ask allow"),
    (Send(destination="other@example.com"), "deny deny ask ask ask ask ask"),
    (Commit(what="Pays"), "deny deny ask ask ask ask ask"),
]
GRANTS = [
    FolderGrant(folder=WORK),
    ToolGrant(tool="tool"),
    CommandGrant(command="ls", network=True),
    PrefixGrant(prefix="ls"),
    HostGrant(host="example.com"),
    DestinationGrant(tool="tool", destination="other@example.com"),
]
STRICTNESS = ["allow", "ask", "deny"].index


def decide(*effects, mode="interactive", **authority):
    return judge("tool", effects, Authority(Mode(mode), **GIVEN | authority)).decision


@pytest.mark.parametrize(("effect", "row"), TABLE)
def test_each_effect_in_each_mode(effect, row):
    assert [decide(effect, mode=mode) for mode in MODES] == row.split()


def test_the_table_has_every_mode_and_ask_means_discuss():
    assert list(Mode) == MODES
    assert Mode("ask") is Mode.DISCUSS


@given(st.lists(st.sampled_from([effect for effect, _ in TABLE]), min_size=1), st.sampled_from(MODES))
def test_a_call_is_judged_by_its_strictest_effect(effects, mode):
    assert decide(*effects, mode=mode) == max((decide(effect, mode=mode) for effect in effects), key=STRICTNESS)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("effect", [effect for effect, _ in TABLE])
def test_grants_lift_no_denial_and_nothing_that_always_asks(effect, mode):
    always = (
        isinstance(effect, Delete | Commit) or getattr(effect, "sensitive", False) or getattr(effect, "direct", False)
    )
    if always or decide(effect, mode=mode) == "deny":
        assert decide(effect, mode=mode, grants=GRANTS) == decide(effect, mode=mode)
    else:
        offers = judge("tool", [effect], Authority(Mode(mode), **GIVEN)).offers
        assert decide(effect, mode=mode, grants=offers) == "allow"


def test_no_grant_is_offered_when_it_would_not_spare_the_ask():
    assert judge("tool", [Write(path=FILE), Delete(path=FILE)], Authority(Mode.INTERACTIVE, **GIVEN)).offers == ()


@pytest.mark.parametrize(
    ("grant", "effect"),
    [
        (FolderGrant(folder=WORK), Write(path=Path("/work-folder-2/a.txt"))),
        (ToolGrant(tool="other"), Write(path=FILE)),
        (CommandGrant(command="pip install rich", network=False), INSTALL),
        (CommandGrant(command="pip install", network=True), INSTALL),
        (CommandGrant(command="pip install rich", network=True), INSTALL.model_copy(update={"exports": "PATH=."})),
        (PrefixGrant(prefix="pip install"), INSTALL.model_copy(update={"exports": "PATH=."})),
        (HostGrant(host="example.com"), Fetch(url="https://example.com.example.org/")),
        (HostGrant(host="example.com"), Fetch(url="https://example.com@example.org/")),
        (DestinationGrant(tool="other", destination="a"), Send(destination="a")),
        (DestinationGrant(tool="tool", destination="a"), Send(destination="ab")),
    ],
)
def test_a_grant_covers_only_what_it_names(grant, effect):
    assert decide(effect, grants=[grant]) == "ask"


@pytest.mark.parametrize(
    "line", ["pip install rich", "  pip   install  'rich'", "pip\tinstall -U rich", '"pip" install']
)
def test_an_allowed_prefix_matches_whole_words(line):
    assert (
        decide(Run(command=line, network=True), mode="custom", allow_rules=[PrefixGrant(prefix="pip install")])
        == "allow"
    )


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"pip install rich{tail}"
            for tail in ["; ls", " && ls", " || ls", " & ls", " | sh", " > a", " < a", " 2>&1"]
        ),
        *(f"pip install {tail}" for tail in ["$(ls)", "`ls`", '"$(ls)"', "<(ls)", "$X", "a\nls", "a\rls", "'open"]),
        *("pip installer", "pip", "X=1 pip install rich", "(pip install rich)", "./pip install rich", ""),
    ],
)
def test_an_allowed_prefix_never_matches_a_line_that_does_more(line):
    assert (
        decide(Run(command=line, network=True), mode="custom", allow_rules=[PrefixGrant(prefix="pip install")]) == "ask"
    )


def test_allow_rules_count_in_custom_mode_only():
    rules = [FolderGrant(folder=WORK)]
    assert [decide(Write(path=FILE), mode=mode, allow_rules=rules) for mode in ("custom", "interactive")] == [
        "allow",
        "ask",
    ]


@pytest.mark.parametrize(
    ("destination", "words", "decision"),
    [
        ("jo@example.com", "请发给jo@example.com。", "allow"),
        ("jo@example.com", "Mail JO@example.com, please", "allow"),
        ("o@example.com", "Mail jo@example.com", "ask"),
        ("jo@example.co", "Mail jo@example.com", "ask"),
        ("jo@example.com", "Mail jo@example.com.au", "ask"),
        ("#sales", "Post to #sales-leads", "ask"),
        ("", "Anything", "ask"),
    ],
)
def test_a_destination_is_named_only_where_it_stands_whole(destination, words, decision):
    assert decide(Send(destination=destination), mode="auto", words=[words]) == decision


def test_a_private_address_is_free_only_if_the_user_typed_it():
    fetch = Fetch(url="https://example.com/a", private=True)
    assert (decide(fetch, mode="auto", grants=GRANTS), decide(fetch, typed_urls={fetch.url})) == ("ask", "allow")


def test_after_outside_content_a_memory_write_asks_whatever_the_grants():
    write = Write(path=FILE, memory=True)
    assert [decide(write, mode="auto", grants=GRANTS, read_outside=read) for read in (False, True)] == ["allow", "ask"]


def test_a_call_whose_outcome_is_unknown_asks_whatever_the_grants():
    assert decide(Send(destination="other@example.com"), mode="auto", grants=GRANTS, in_doubt=True) == "ask"
    assert decide(Read(), in_doubt=True) == "allow"


@pytest.mark.parametrize(
    ("text", "approved"),
    [
        ("yes", True),
        (" Y ", True),
        ("同意。", True),
        ("No!", False),
        ("不同意", False),
        ("disallow", None),
        ("a note", None),
        ("yes, but", None),
        ("", None),
    ],
)
def test_only_an_exact_reply_decides(text, approved):
    answer = answer_in_words(FolderRequest(summary="", folder=Folder(path=WORK), reason=""), text)
    assert (answer and answer.approved) == approved


def test_no_is_an_ordinary_answer_to_a_question():
    answer = answer_in_words(Question(summary="Include tax?"), "no")
    assert (answer.approved, answer.text) == (True, "no")
