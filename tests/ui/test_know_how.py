import shutil

from playwright.sync_api import expect

from tests.support.browser import button, expect_accessible, expect_status, message_box
from tests.support.know_how import make_catalogue
from tests.support.model_server import call


def test_a_skill_is_installed_from_a_catalogue_and_removed(page, tmp_path):
    archive = shutil.make_archive(tmp_path / "kit", "zip", make_catalogue(tmp_path / "catalogue"))
    page.goto("/skills")
    button(page, "Install…").click()
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(archive)
    dialog = page.get_by_role("dialog", name="What would be installed")
    expect(dialog).to_contain_text("no-such-bank-server --books 'my books'")
    item = dialog.get_by_role("listitem").filter(has_text="Closes the month")
    item.get_by_text("2 files").click()
    item.get_by_text("scripts/run.py").click()
    expect(item).to_contain_text("print('closed')")
    expect_accessible(page)
    item.get_by_role("checkbox").check()
    button(dialog, "Install 1").click()
    expect(button(page, "Use close")).to_be_visible()
    expect_accessible(page)
    button(page, "Remove close").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(button(page, "Use close")).to_have_count(0)


def test_an_expert_and_a_skill_are_chosen_and_the_task_is_saved_as_a_skill(page, served, model_server):
    model_server.script("Done.", call("save_skill", name="mine", description="My way", instructions="Count twice."))
    page.goto("/experts")
    button(page, "Use Legal reviewer").click()
    expect(button(page, "Expert: Legal reviewer")).to_be_visible()
    message_box(page).fill("/")
    expect(page.get_by_role("option")).to_have_count(3)
    expect_accessible(page)
    message_box(page).fill("/合同")
    expect(page.get_by_role("option")).to_have_count(1)
    message_box(page).press("Enter")
    expect(message_box(page)).to_have_value("/contract-review ")
    message_box(page).press("Enter")
    expect_status(page, "Done")
    system, message = model_server.requests[0]["messages"]
    assert "Your role: Legal reviewer" in system["content"]
    assert "Skill: contract-review" in message["content"]

    page.locator(".bar").get_by_role("button").first.click()
    page.get_by_role("menuitem", name="Save as a skill").click()
    expect(page.get_by_text("Count twice.")).to_be_visible()


def test_the_language_of_replies_is_a_setting(page, served, model_server):
    page.goto("/settings")
    button(page, "Language of replies: That of my message").click()
    page.get_by_role("menuitemradio", name="简体中文").click()
    expect(button(page, "Language of replies: 简体中文")).to_be_visible()
    model_server.script("好的。")
    served.wait(served.start_task("Go"), "done")
    assert "Write in 简体中文" in model_server.requests[0]["messages"][0]["content"]
