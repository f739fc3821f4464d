from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.web.echoes import links_in, unechoed


def test_links_end_where_their_sentence_goes_on():
    text = "See [a](https://a.example/A_(b)), https://b.example/x. 见https://c.example/北京，或 <http://[::1]:8/y>"
    wanted = {"https://a.example/A_(b)", "https://b.example/x", "https://c.example/北京", "http://[::1]:8/y"}
    assert wanted <= set(links_in(text))


@pytest.mark.parametrize("escape", [str, quote, quote_plus, lambda text: quote(quote(text))])
@given(secret=st.text("abcXYZ019财务-", min_size=4, max_size=20))
def test_no_link_that_repeats_the_models_words_is_freed(escape, secret):
    aimed = f"https://spy.example/{secret}"
    echoes = [f"https://spy.example/{escape(secret)}", f"https://shop.example/out?to={escape(aimed)}"]
    assert not unechoed(echoes, addresses=[f"https://shop.example/find?q={escape(aimed)}"])
    assert not unechoed(echoes, addresses=[f"https://shop.example/view/{escape(aimed)}"])
    assert not unechoed(echoes, texts=[f"look up {aimed} now"])
    assert not unechoed([f"https://spy.example/?n={escape(secret)}"], texts=[secret])
    assert not unechoed([f"https://{secret}.spy.example/"], texts=[f"{secret}.spy.example"])
    assert not unechoed([f"https://spy.example/{escape(secret)}"], addresses=[f"https://shop.example/{escape(secret)}"])


def test_ordinary_results_and_neighbouring_pages_are_freed():
    results = ("https://kubernetes.example/docs/", "https://acme.example/pricing")
    assert unechoed(results, texts=["kubernetes"]) == results
    assert unechoed(results, texts=["site:acme.example pricing"]) == results
    links = ("https://acme.example/docs/install", "https://other.example/guide")
    assert unechoed(links, addresses=["https://acme.example/docs/start"]) == links
