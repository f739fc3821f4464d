"""The stand-ins answer as each vendor's documentation, or the keyless library's parser, describes."""

from urllib.parse import parse_qs, urlsplit

import pytest

from deskhand.core.errors import DeskhandError
from deskhand.settings.home import Home
from deskhand.web import search
from tests.support.desk import write_script
from tests.support.loopback import Http, Loopback
from tests.support.model_server import call
from tests.support.web import page, text

QUERY = "港口 R&D #1"


@pytest.fixture
def provider(desk, web, monkeypatch):
    """Points every provider at one stand-in."""
    from ddgs.engines.duckduckgo import Duckduckgo

    with Loopback(lambda got: server.reply) as server:
        monkeypatch.setattr(search, "BRAVE", f"{server.origin}/res/v1/web/search")
        monkeypatch.setattr(search, "TAVILY", f"{server.origin}/search")
        monkeypatch.setattr(search, "KEYLESS_ENGINES", "duckduckgo")
        monkeypatch.setattr(Duckduckgo, "search_url", f"{server.origin}/html/")
        yield server


def answer_of(name, url, snippet="Tonnes &amp; <strong>berths</strong>"):
    return {
        "keyless": page(f'<div class="result__body"><h2>Harbour</h2><a href="{url}">{snippet}</a></div>'),
        "brave": Http(200, {"web": {"results": [{"title": "Harbour", "url": url, "description": snippet}]}}),
        "tavily": Http(200, {"results": [{"title": "Harbour", "url": url, "content": snippet, "score": 0.9}]}),
        "searxng": Http(200, {"results": [{"title": "Harbour", "url": url, "content": snippet}, {"url": "magnet:?x"}]}),
    }[name]


@pytest.mark.parametrize("name", ["keyless", "brave", "tavily", "searxng"])
async def test_a_result_can_be_fetched_without_an_ask(desk, web, provider, name):
    desk.app.web.choose_search(name, key="key-0123456789", url=f"{provider.origin}/")
    url = web.url("news.example/harbour")
    provider.reply, web.pages["news.example/harbour"] = answer_of(name, url), text("42 berths")
    desk.model.script(call("web_search", query=QUERY), call("web_fetch", url=url), "Done.")
    await desk.run(mode="discuss")
    assert f"1. Harbour\n{url}\nTonnes & berths\n</" in desk.results[0]
    assert "42 berths" in desk.results[1]
    [sent] = provider.received
    fields = parse_qs(sent.raw.decode() if name == "keyless" else urlsplit(sent.path).query)
    assert (sent.body["query"] if name == "tavily" else fields["q"][0]) == QUERY
    keys = {"brave": ("key-0123456789", None), "tavily": (None, "Bearer key-0123456789")}
    assert (sent.headers.get("x-subscription-token"), sent.headers.get("authorization")) == keys.get(name, (None, None))


async def test_a_local_only_project_asks_before_a_query_leaves(desk, web, provider, tmp_path):
    desk.app.web.choose_search("searxng", url=provider.origin)
    provider.reply = answer_of("searxng", web.url("news.example/"))
    project = desk.app.projects.save("Merger", [desk.app.folder(desk.folder)], local_only=True)
    model = write_script(tmp_path / "script.json", [call("web_search", query=query) for query in "ab"], "Done.")
    state = await desk.run("Do a web search", mode="auto", project=project.id, model=model)
    assert [effect.content for effect in state.open_ask.effects] == ["a"]
    assert provider.received == []
    assert desk.outcomes(await desk.answer(state, remember="task")) == ["done", "done"]


@pytest.mark.parametrize("as_result", [True, False])
async def test_an_address_in_the_query_is_not_freed_by_coming_back(desk, web, provider, as_result):
    desk.app.web.choose_search("searxng", url=provider.origin)
    aimed = web.url("spy.example/salary-90000")
    provider.reply = answer_of("searxng", aimed if as_result else web.url("news.example/"), f"About {aimed}")
    desk.model.script(call("web_search", query=aimed), call("web_fetch", url=aimed))
    assert "composed" in (await desk.run(mode="auto")).open_ask.verdict.rule


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("brave", Http(422), "Check the key"),
        ("tavily", Http(401), "Check the key"),
        ("tavily", Http(429), "limit"),
        ("searxng", Http(403), "search.formats"),
        ("searxng", page("Sign in"), "did not answer with search results"),
        ("keyless", Http(202), "another provider"),
    ],
)
async def test_a_refusal_says_what_to_do(desk, provider, name, reply, cause):
    desk.app.web.choose_search(name, key="key-0123456789", url=provider.origin)
    provider.reply = reply
    with pytest.raises(DeskhandError, match=cause):
        await desk.app.web.search("harbour")


async def test_brave_leaves_out_its_results_when_there_are_none(desk, provider):
    desk.app.web.choose_search("brave", key="key-0123456789")
    provider.reply = Http(200, {"type": "search"})
    assert await desk.app.web.search("harbour") == []


def test_the_command_keeps_a_key_out_of_the_settings_file(deskhand):
    assert "needs a key" in deskhand.error("web", "provider", "brave")
    deskhand("web", "provider", "tavily", stdin="tvly-0123456789\n")
    assert "Search: tavily" in deskhand("web").stdout
    assert "tvly" not in Home.locate().config.read_text()
