import pytest

from deskhand.server import uploads
from deskhand.settings.home import Home


@pytest.fixture
def task(served, model_server):
    model_server.script("Done.")
    served.wait(task := served.start_task("Go"), "done")
    return task


def test_serves_only_what_the_task_may_read(served, task):
    (served.folder / "周报 100%.md").write_text("Inside")
    (outside := served.folder.parent / "outside.txt").write_text("Outside")
    (served.folder / "link.txt").symlink_to(outside)

    def get(path):
        return served.http.get(f"/v1/tasks/{task}/file", params={"path": str(path)})

    assert get("周报 100%.md").text == "Inside"
    assert get("missing.txt").status_code == 404
    for path in ("../outside.txt", outside, "link.txt", Home.locate().database, "attachment:../../../deskhand.db", "."):
        assert get(path).status_code == 400


def test_a_served_page_cannot_run_as_ours(served, task):
    for name in ("page.html", "drawing.svg"):
        (served.folder / name).write_text("<script>1</script>")
        headers = served.http.get(f"/v1/tasks/{task}/file", params={"path": name}).headers
        assert headers["content-disposition"].startswith("attachment")
        assert headers["content-security-policy"].startswith("sandbox;")


def test_opens_documents_but_only_reveals_what_could_run(served, task):
    def open_file(name, **more):
        (served.folder / name).touch()
        return served.http.post(f"/v1/tasks/{task}/file/open", params={"path": name, **more}).status_code

    assert [open_file("Brief.DOCX"), open_file("run.command"), open_file("run.command", reveal=True)] == [204, 400, 204]
    assert served.opened == [(str(served.folder / "Brief.DOCX"), False), (str(served.folder / "run.command"), True)]


def test_uploads_keep_their_bytes_under_a_safe_name(served, model_server):
    names = ["../../up.txt", "..", "长" * 200 + ".docx", "a.txt", "a.txt"]
    ids = [served.http.post("/v1/uploads", params={"name": name}, content=b"\xff").json()["id"] for name in names]
    model_server.script("Got them.")
    task = served.start_task("", uploads=ids)
    attached = served.events(task, "user_wrote")[0]["attachments"]
    assert attached == [".._.._up.txt", "file", "长" * 66 + ".docx", "a.txt", "a (2).txt"]
    for name in attached:
        assert served.http.get(f"/v1/tasks/{task}/file", params={"path": f"attachment:{name}"}).content == b"\xff"
    again = served.http.post(f"/v1/tasks/{task}/messages", json={"text": "Again", "uploads": ids})
    assert "attach it again" in again.json()["detail"]


def test_refuses_an_upload_past_the_limit_and_keeps_none_of_it(served, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_ATTACHMENT_BYTES", 2**20)
    for content in (bytes(2**20 + 1), iter([bytes(2**20), b"x"])):
        reply = served.http.post("/v1/uploads", params={"name": "big.bin"}, content=content)
        assert reply.json()["detail"].startswith("big.bin is over 1 MB")
    assert not list(Home.locate().root.glob("uploads/*"))


def test_browses_and_makes_folders(served):
    (served.folder / ".hidden").mkdir()
    (served.folder / "file.txt").touch()
    for name, status in [("b", 200), ("A", 200), ("../c", 422), ("..", 422)]:
        assert served.http.post("/v1/folders", json={"parent": "~/Work", "name": name}).status_code == status
    listing = served.http.get("/v1/folders", params={"path": "~/Work"}).json()
    assert ([folder["name"] for folder in listing["folders"]], listing["files"]) == (["A", "b"], 1)
    assert listing["trail"][-1]["path"] == str(served.folder)
    assert served.http.get("/v1/folders", params={"path": str(Home.locate().root)}).status_code == 400
