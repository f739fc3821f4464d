from tests.support.app_server import until
from tests.support.loopback import Http, Loopback, Stream
from tests.support.model_server import call, refusal


def test_keeps_a_key_only_if_it_works(served, model_server):
    def connect(key):
        return served.http.post("/v1/setup/connect", json={"model": model_server.model, "key": key})

    model_server.script(call("get_time", place="Lisbon"), "14:05", refusal(401), "I use no tools.")
    assert connect("the-good-key").status_code == 204
    assert connect("the-wrong-key").status_code == 400
    assert "did not use a tool" in connect("another-key").json()["detail"]
    assert served.on_loop(lambda app: app.vault.get("OPENAI_API_KEY")) == "the-good-key"
    assert served.http.get("/v1/settings").json()["model"] == model_server.model
    assert "the-good-key" not in served.http.get("/v1/setup").text


def test_downloads_the_built_in_model_and_says_why_not(served, monkeypatch):
    def download():
        served.http.post("/v1/setup/download")
        until(lambda: not served.http.get("/v1/setup").json()["built_in"]["download"]["running"])
        return served.http.get("/v1/setup").json()["built_in"]

    answers = [Http(503, {}), Stream([b"GGUF, in miniature"], "application/octet-stream")]
    with Loopback(lambda received: answers.pop(0)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.origin)
        served.restart()
        assert "503" in download()["download"]["problem"]
        assert download()["downloaded"]
