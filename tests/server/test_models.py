import pytest


def provider(served, name):
    return next(each for each in served.http.get("/v1/models").json()["providers"] if each["name"] == name)


def test_a_key_and_a_region_are_kept_and_the_key_never_comes_back(served):
    usual = provider(served, "kimi")["url"]
    served.http.patch("/v1/models/providers/kimi", json={"key": "sk-very-secret", "region": "cn"}).raise_for_status()
    changed = provider(served, "kimi")
    assert (changed["key_source"], changed["reach"]["region"]) == ("saved", "cn")
    assert changed["url"] != usual
    assert "sk-very-secret" not in served.http.get("/v1/models").text
    assert "sk-very-secret" not in served.on_loop(lambda app: app.home.config.read_text())


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("POST", "/providers", {"name": "openai", "base_url": "https://example.com"}, "is taken"),
        ("POST", "/providers", {"name": "office"}, "needs an address"),
        ("PATCH", "/providers/kimi", {"region": "mars"}, "no region"),
        ("PATCH", "/providers/kimi", {"region": "cn", "key": " "}, "key is empty"),
        ("PATCH", "", {"fast": "nobody:model"}, "no provider named"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(served, method, path, body, cause):
    before = served.http.get("/v1/models").json()
    assert cause in served.http.request(method, f"/v1/models{path}", json=body).json()["detail"]
    assert served.http.get("/v1/models").json() == before
