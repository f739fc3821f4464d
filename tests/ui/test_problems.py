"""The app knows the server's messages by their wording, so these provoke the real ones."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.model_server import call, refusal


@pytest.fixture
def chinese(page):
    page.add_init_script("localStorage.setItem('deskhand.language', '\"zh\"')")
    return page


def test_a_refused_key_leads_to_a_new_one_and_the_task_goes_on(page, served, model_server):
    model_server.script(refusal(401), call("get_time", place="Lisbon"), "14:05", "Here after all.")
    served.wait(task := served.start_task("Go"), "failed")
    page.goto(f"/tasks/{task}")
    expect(page.get_by_role("alert")).to_contain_text("was not accepted")
    expect(page.get_by_role("alert")).not_to_contain_text("deskhand")

    page.get_by_role("link", name="Connect a model").click()
    button(page, "Enter a key").click()
    page.get_by_label("Service", exact=True).select_option("openai")
    page.get_by_label("API key").fill("a-better-key")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Here after all.")).to_be_visible()
    expect(page).to_have_url(f"/tasks/{task}")


def test_why_a_turn_ended_is_said_in_chinese(chinese, served, model_server):
    served.http.patch("/v1/settings", json={"max_steps": 1}).raise_for_status()
    endings = {
        "的密钥未被接受": refusal(401),
        "余额不足": refusal(402),
        "被拒绝": refusal(403),
        "找不到模型": refusal(404),
        "单次 1 步的上限": call("list_files"),
    }
    for words, reply in endings.items():
        model_server.script(reply)
        chinese.goto(f"/tasks/{served.start_task('Go')}")
        expect(chinese.locator(".ending")).to_contain_text(words)


def test_a_conflict_a_lost_folder_and_no_model_are_said_in_chinese(chinese, served, model_server, monkeypatch):
    model_server.script(call("write_file", path="周报.md", content="初稿"), "好了。")
    (folder := served.folder / "U盘").mkdir()
    served.wait(task := served.start_task("写周报", mode="craft"), "done")
    (served.folder / "周报.md").write_text("我改过的", encoding="utf-8")
    chinese.goto(f"/tasks/{task}")
    button(chinese, "撤销").click()
    expect(chinese.get_by_text("周报.md 之后又有改动")).to_be_visible()

    chinese.goto("/")
    button(chinese, "文件夹：Work").click()
    chinese.get_by_role("menuitem").last.click()
    chinese.get_by_role("dialog").get_by_role("textbox").fill(str(folder))
    chinese.get_by_role("button", name="U盘”").click()
    folder.rmdir()
    chinese.get_by_role("textbox").fill("整理")
    button(chinese, "发送").click()
    expect(chinese.get_by_text(re.compile("找不到文件夹 .*U盘"))).to_be_visible()

    project = served.http.post("/v1/projects", json={"name": "甲", "folders": [{"path": str(served.folder)}]}).json()
    monkeypatch.delenv("OPENAI_API_KEY")
    served.restart(model=None)
    chinese.goto(f"/projects/{project['id']}")
    chinese.get_by_role("textbox", name="消息").fill("整理")
    button(chinese, "发送").click()
    expect(chinese.get_by_text("尚未连接模型")).to_be_visible()
