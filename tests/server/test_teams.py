from tests.support.model_server import call, cast


def test_a_teams_log_is_read_as_one_and_undone_as_soon_as_it_ends(served, model_server):
    cast(
        model_server,
        job=[call("delegate", tasks=[{"goal": "part", "read_only": False}]), "Done."],
        part=[call("write_file", path="a.txt", content="a"), "Written."],
    )
    served.wait(lead := served.start_task("job"), "waiting")
    [ask] = served.http.get("/v1/inbox").json()
    served.http.post(f"/v1/inbox/{ask['id']}", json={"approved": True}).raise_for_status()
    served.wait(lead, "done")
    [report] = served.http.post(f"/v1/tasks/{lead}/undo").raise_for_status().json()
    assert (report["conflict"], list(served.folder.iterdir())) == (None, [])

    both = sorted(served.events(lead) + served.events(ask["task"]), key=lambda event: event["seq"])
    assert served.http.get(f"/v1/tasks/{lead}/events?team=true").json() == both
    assert served.http.get(f"/v1/tasks/{lead}/events?team=true&after={both[-2]['seq']}").json() == both[-1:]
