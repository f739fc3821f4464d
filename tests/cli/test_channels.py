from tests.support.desk import write_script
from tests.support.model_server import call
from tests.support.webhooks import KEY, WebhookServer


def test_a_webhook_is_added_and_posted_to_with_no_server(deskhand, tmp_path, monkeypatch):
    with WebhookServer() as group:
        monkeypatch.setenv("HOOK", group.values["url"])
        deskhand("channels", "add", "wecom-webhook", "--name", "销售群", "--set", "url=${HOOK}")
        model = write_script(tmp_path / "script.json", call("send_message", target="销售群", text="Up."), "Done.")
        deskhand("run", "发到销售群", "--model", model, "--mode", "auto")
        assert group.texts() == ["Up."]
    [listed] = deskhand.json("channels")
    assert (listed["targets"], KEY in str(listed)) == (["销售群"], False)
    assert "only sends" in deskhand.error("channels", "pair", "销售群")
