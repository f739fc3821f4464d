from tests.support.know_how import make_catalogue


def test_previewing_installing_using_and_removing(served, model_server, tmp_path):
    http = served.http
    offer = http.post("/v1/offers", json={"source": str(make_catalogue(tmp_path / "catalogue"))}).json()["id"]
    for path, status in [("SKILL.md", 200), ("../../offer.json", 404)]:
        assert http.get(f"/v1/offers/{offer}/file", params={"item": "skill:close", "path": path}).status_code == status
    chosen = {"items": ["skill:报销", "persona:keeper"]}
    assert [http.post(f"/v1/offers/{offer}/install", json=chosen).status_code for _ in range(2)] == [200, 404]
    assert http.get("/v1/skills/报销").json() == {"text": "Count twice."}

    model_server.always = "Done."
    served.wait(task := served.start_task("Go", persona="keeper"), "done")
    assert "You keep the books." in model_server.requests[0]["messages"][0]["content"]
    assert http.patch(f"/v1/tasks/{task}", json={"persona": "chat"}).json()["setup"]["persona"]["title"] == "Chat"

    http.delete("/v1/installed/persona/keeper").raise_for_status()
    modes = {each["expert"]["name"]: each["mode"] for each in http.get("/v1/experts").json()["experts"]}
    assert ("keeper" in modes, modes["chat"], modes["coworker"]) == (False, "discuss", "interactive")
