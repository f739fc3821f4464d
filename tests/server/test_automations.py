import hmac

import httpx2
import pytest

from deskhand.automations.webhooks import MAX_BODY_BYTES
from tests.support.app_server import until
from tests.support.desk import post_tool
from tests.support.model_server import call, refusal


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr("deskhand.automations.scheduler.TICK_SECONDS", 0.05)


def add(served, **draft):
    made = served.http.post("/v1/automations", json={"name": "Report", "goal": "Build it"} | draft)
    return f"/v1/automations/{made.raise_for_status().json()['id']}"


def statuses(served, automation):
    return [run["status"] for run in served.http.get(f"{automation}/runs").json()]


def test_a_scheduled_run_that_is_approved_from_the_inbox_sends_once(served, model_server, tmp_path):
    served.restart(extra_tools=[post_tool(tmp_path / "outbox")])
    report = call("write_file", path="a.md", content="x")
    model_server.script(report, call("post", to="team", text="Hi"), "[Report](artifact:a.md)")
    automation = add(served, schedule="FREQ=SECONDLY;COUNT=1")
    [ask] = until(lambda: served.http.get("/v1/inbox").json())
    answers = [served.http.post(f"/v1/inbox/{ask['id']}", json={"approved": True}).status_code for _ in range(2)]
    until(lambda: statuses(served, automation) == ["done"])
    assert (answers, (tmp_path / "outbox").read_text().count("\n")) == ([204, 409], 1)
    assert served.http.get(f"{automation}/runs").json()[0]["artifacts"][0]["title"] == "Report"


def test_a_failure_is_listed_until_it_is_dismissed(served, model_server):
    model_server.always = refusal(401)
    task = served.http.post(f"{add(served, schedule='0 0 29 2 *')}/runs").json()["task"]
    [run] = until(lambda: served.http.get("/v1/alerts").json())
    assert (run["task"], run["alert"]["about"]) == (task, "failed")
    served.http.delete(f"/v1/alerts/{task}")
    assert served.http.get("/v1/alerts").json() == []


def test_a_webhook_has_its_own_secret_a_size_limit_and_drops_repeats(served, model_server):
    model_server.always = "Done."
    automation = add(served, webhook=True)
    old = served.http.post(f"{automation}/webhook").json()["secret"]
    hook = served.http.post(f"{automation}/webhook?renew=true").json()

    def post(body=b"order 7", token=hook["secret"], path=hook["path"], **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return httpx2.post(served.url + path, content=body, headers=headers, trust_env=False)

    refused = [post(token=None), post(token=old), post(token=served.token), post(path="/v1/tasks")]
    assert [answer.status_code for answer in refused] == [401] * 4
    assert post(b"x" * (MAX_BODY_BYTES + 1)).status_code == 413
    signed = {"X-Hub-Signature-256": "sha256=" + hmac.new(hook["secret"].encode(), b"order 7", "sha256").hexdigest()}
    keyed = {"Idempotency-Key": "second"}
    answers = [post(), post(token=None, **signed), post(**keyed), post(b"other", **keyed)]
    assert [answer.json()["repeat"] for answer in answers] == [False, True, False, True]
    until(lambda: statuses(served, automation) == ["done", "done"])
    assert model_server.requests[0]["messages"][-1]["content"].endswith("<tool_output>\norder 7\n</tool_output>")
    served.http.put(f"{automation}/pause", json={"paused": True})
    assert post(b"order 8").status_code == 409


@pytest.mark.parametrize("draft", [{"schedule": "soon"}, {"zone": "\0"}, {"watch": "nowhere"}, {"send_to": ["nobody"]}])
def test_a_bad_change_is_refused_and_changes_nothing(served, draft):
    automation = add(served, schedule="0 0 29 2 *")
    before = served.http.get(automation).json()
    assert served.http.patch(automation, json=draft).status_code in (400, 404)
    assert served.http.get(automation).json() == before
