import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.channels.cards import literal
from deskhand.chat.mrkdwn import MRKDWN
from deskhand.chat.platforms.telegram import Telegram
from deskhand.chat.rendering import Dialect, Markdown, render

PARTS = [
    "**",
    "*",
    "`",
    "\n",
    "\n\n",
    "\n```\n",
    "- ",
    "> ",
    "|",
    "<b>",
    "&",
    " ",
    "报告",
    "😀",
    "word",
    "[a](http://x.y)",
]
texts = st.lists(st.sampled_from(PARTS), max_size=120).map("".join)


@given(texts)
def test_any_text_is_cut_into_well_formed_pieces_that_lose_nothing(text):
    pieces = render(text, type(Telegram.dialect)(limit=120))
    for piece in pieces:
        ElementTree.fromstring(f"<b>{piece.marked}</b>")
        assert len(piece.marked.encode("utf-16-le")) <= 240
    whole = "".join(piece.plain for piece in render(text, Dialect(limit=100_000)))
    assert re.findall("[报告😀wd]", "".join(piece.plain for piece in pieces)) == re.findall("[报告😀wd]", whole)


def test_a_joined_emoji_is_not_cut():
    family = "👨‍👩‍👧"
    assert {piece.plain for piece in render(family * 6, Dialect(limit=20))} == {family * 2}


@pytest.mark.parametrize(
    ("markdown", "dialect", "marked"),
    [
        (
            "# Sales\n\n1. **up** [now](https://x.y/?a&b)\n   - _b_",
            MRKDWN,
            "*Sales*\n\n1. *up* <https://x.y/?a&amp;b|now>\n  - _b_",
        ),
        ("| 地区 | n |\n|-|-|\n| a | 10 |", MRKDWN, "```\n地区  n\na     10\n```"),
        ("![secret](https://x.y/a.png) [b](artifact:b.docx)", Markdown(limit=99), "[secret](https://x.y/a.png) b"),
    ],
)
def test_markup_is_each_platforms_own(markdown, dialect, marked):
    assert [piece.marked for piece in render(markdown, dialect)] == [marked]


def test_a_command_on_a_card_is_shown_as_it_is():
    command = "rm *.tmp *.bak [x](https://x.y) `id` &amp; <b>"
    assert [piece.plain for piece in render(literal(command), MRKDWN)] == [command]
