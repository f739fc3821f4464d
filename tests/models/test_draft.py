"""Reasoning and tool calls that arrive inside the text, cut at every possible place."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.models.draft import Draft
from deskhand.models.profiles import Profile, Target
from deskhand.models.providers import Endpoint
from tests.support.gateways import LIST, READ

TARGET = Target("a:b", "b", Endpoint("a", "chat", ""), Profile(None, 100, False, True), 1)
MARKUP = "<function=read_file>\n<parameter=path>\n2024\n</parameter>\n<parameter=limit>\n5\n</parameter>\n</function>"
JSON = '{"name": "read_file", "arguments": {"path": "2024", "limit": 5}}'


def streamed(text, size, cut=False):
    """The reply, and all the text that was shown on the way."""
    draft, deltas = Draft(TARGET, [READ, LIST]), []
    for start in range(0, len(text), size):
        draft.write(text[start : start + size])
        deltas += draft.news()
    draft.ended, draft.cut = True, cut
    reply = draft.finish()
    deltas += draft.catch_up(reply.text)
    return reply, "".join("↺" if each.kind == "restart" else each.text for each in deltas if each.kind != "reasoning")


def every_way(text, **options):
    return [streamed(text, size, **options) for size in (1, 2, 3, 7, len(text))]


@pytest.mark.parametrize(
    ("raw", "text", "reasoning"),
    [
        ("\n<think>\nHm, 1 < 2.\n</think>\n\nHello.", "Hello.", "Hm, 1 < 2."),
        ("<think>One</think>First. <think>Two</think>Second.", "First. Second.", "OneTwo"),
        ("First.\n<think> Two </think>", "First.", "Two"),
        ("<think>\n\n</think>\n\n你好。<think>再想想</think>", "你好。", "再想想"),
    ],
)
def test_thinking_is_never_shown_as_the_answer(raw, text, reasoning):
    for reply, shown in every_way(raw):
        assert (reply.text, shown, reply.reasoning) == (text, text, reasoning)


def test_thinking_whose_opening_tag_was_in_the_template_is_withdrawn():
    for reply, shown in every_way("Let me see.\n</think>\n\nHello."):
        assert (reply.text, shown.rpartition("↺")[2], reply.reasoning) == ("Hello.", "Hello.", "Let me see.")


def test_thinking_that_was_cut_stays_thinking():
    for reply, shown in every_way("<think>Still going", cut=True):
        assert (reply.text, shown, reply.reasoning) == ("", "", "Still going")


@pytest.mark.parametrize(
    "text",
    [
        "<thead><tr><th>Name</th></tr></thead>",
        "Models write `<think>hm</think>` first.",
        'The "<think>" tag opens it, and "</think>" closes it.',
        "It starts at <think> and ends at </think>\nNothing more.",
        "They wrap it in <think>...</think> tags.",
        "```\n<think>\nhm\n</think>\n```",
        "An open <think>tag and no end",
        "Ends in <thi",
        f"Like this:\n```xml\n<tool_call>\n{JSON}\n</tool_call>\n```",
        f"Like this:\n```\n{MARKUP}",
        f"```json\n{JSON}\n```",
        f"> <tool_call>{JSON}</tool_call>",
        f"You could send {JSON}",
        f"{MARKUP}\nThat is how a call looks.",
        JSON.replace("read_file", "not_offered"),
        JSON[:-1],
        '{"name": "read_file", "description": "Read a file.", "parameters": {}}',
        '{"name": "Ada", "age": 36}',
        "[Brief](artifact:brief.docx) is ready.",
        "[]",
        "<tool_call>",
    ],
)
def test_what_only_looks_like_a_tag_or_a_call_is_untouched(text):
    for reply, shown in every_way(text):
        assert (reply.text, shown, reply.calls, reply.reasoning) == (text, text, (), "")


@pytest.mark.parametrize(
    ("raw", "prose", "count"),
    [
        (f"<tool_call>\n{MARKUP}\n</tool_call>", "", 1),
        (f"I will read it.\n\n{MARKUP}\n</tool_call>", "I will read it.", 1),
        (f"<think>Hm</think>\n<tool_call>{JSON}</tool_call>\n<tool_call>{JSON}</tool_call>", "", 2),
        (JSON.replace("arguments", "parameters"), "", 1),
        (f"[{JSON}, {JSON}]", "", 2),
        ('<function=read_file>{"path": "2024", "limit": 5}</function>', "", 1),
    ],
)
def test_a_call_written_as_text_is_recovered_and_never_shown(raw, prose, count):
    for reply, shown in every_way(raw):
        assert (reply.text, shown) == (prose, prose)
        calls = [(call.tool, json.loads(call.arguments)) for call in reply.calls]
        assert calls == [("read_file", {"path": "2024", "limit": 5})] * count


def test_a_reply_that_opens_with_a_link_still_streams():
    draft = Draft(TARGET, [READ])
    draft.write("[Brief](artifact:brief.docx) is")
    assert [delta.text for delta in draft.news()] == ["[Brief](artifact:brief.docx) is"]


@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "`", "```", "\n", " ", "a", "{", JSON, "<tool_call>"])))
def test_where_the_chunks_fall_changes_nothing(pieces):
    outcomes = every_way("".join(pieces) or "a", cut=True)
    assert len({(reply.text, reply.reasoning) for reply, _ in outcomes}) == 1
    assert all(shown.rpartition("↺")[2] == reply.text for reply, shown in outcomes)
