import re

from hypothesis import example, given
from hypothesis import strategies as st

from deskhand.mcp.names import alias, prefix

names = st.text(min_size=1, max_size=90) | st.text("ab_-.", min_size=1, max_size=4)


@given(st.sets(st.tuples(names, names), min_size=2, max_size=12))
@example({("s", "a.b"), ("s", "a_b"), ("s", "a/b"), ("a__b", "c"), ("a", "b__c"), ("a_", "b"), ("a", "_b")})
@example({("财务", "查询"), ("财务", "报销"), ("人事", "查询"), ("s" * 80, "t" * 80), ("s" * 80, "t" * 81)})
def test_aliases_are_legal_and_distinct(pairs):
    aliases = {alias(server, tool): server for server, tool in pairs}
    assert len(aliases) == len(pairs)
    for name, server in aliases.items():
        assert re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_-]{0,63}", name)
        assert {other for other, _ in pairs if name.startswith(prefix(other))} == {server}


def test_an_ordinary_name_is_kept_and_an_odd_one_never_changes():
    assert alias("my-crm_2", "get-sum") == "mcp__my-crm_2__get-sum"
    assert alias("crm", "a.b") == "mcp__crm__a_b_2e7336dc"
