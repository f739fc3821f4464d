from playwright.sync_api import expect

from tests.support.browser import button, expect_accessible
from tests.support.model_server import Say, call


def test_a_named_server_is_added_listed_tested_and_given_jobs(page, served, model_server):
    page.goto("/models")
    button(page, "Add your own server").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("office")
    dialog.get_by_label("Address").fill("not an address")
    dialog.get_by_label("API key").fill("a-key-for-the-office")
    button(dialog, "Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("not a web address")
    dialog.get_by_label("Address").fill(model_server.url)
    button(dialog, "Save").click()

    best, other = dialog.get_by_role("listitem").first, dialog.get_by_role("listitem").last
    expect(best).to_contain_text("qwen3-32b Good at tools")
    model_server.script(call("get_time", place="Lisbon"), "It is 14:05.", "I have no clock.")
    button(best, "Test qwen3-32b").click()
    expect(best).to_contain_text("It used a tool and answered")
    button(other, "Test stand-in").click()
    expect(other).to_contain_text("did not use the tool")
    expect_accessible(page)
    button(best, "Use qwen3-32b").click()

    button(page, "Quick jobs: Not set").click()
    dialog.get_by_label("Find a model").fill("unlisted")
    button(dialog, "Use unlisted").click()
    expect(button(page, "Quick jobs: office:unlisted")).to_be_visible()
    settings = served.on_loop(lambda app: app.config.current())
    assert (settings.model, settings.roles.fast) == ("office:qwen3-32b", "office:unlisted")

    button(page, "Disconnect office?").click()
    button(dialog, "Disconnect").click()
    expect(button(page, "Main model: Not set")).to_be_visible()
    assert not served.on_loop(lambda app: app.vault.is_saved("OFFICE_API_KEY"))


def test_usage_shows_money_by_task_and_step_and_an_unknown_price_stays_unknown(page, served, model_server):
    prices = {("models", "openai:priced", "prices"): {"input": 2_000, "output": 10_000}}
    served.on_loop(lambda app: app.config.edit(prices))
    model_server.side = Say("A title", tokens=(0, 0))
    model_server.script(Say(calls=[call("list_files")], tokens=(1_000, 0)), Say("Done.", tokens=(0, 100)))
    served.wait(priced := served.start_task("Priced", model="openai:priced"), "done")
    model_server.script("Done.")
    served.wait(served.start_task("Unpriced"), "done")

    page.goto("/usage")
    by_model = page.get_by_role("region", name="By model")
    expect(by_model.get_by_role("row").filter(has_text="openai:priced")).to_contain_text("$3.00")
    expect(by_model.get_by_role("row").filter(has_text=served.model)).to_contain_text("Unknown")
    expect(page.get_by_role("definition").first).to_have_text("$3.00 + unknown")
    page.get_by_label("Spending in a month").fill("20")
    page.keyboard.press("Enter")
    expect(page.get_by_text("$3.00 of $20.00")).to_be_visible()
    expect_accessible(page)

    page.locator(f"a[href='/usage?task={priced}']").click()
    steps = page.get_by_role("region", name="By step")
    expect(steps.get_by_role("row").filter(has_text="Look through")).to_contain_text("$2.00")
    expect(page.get_by_role("region", name="Who received the data")).to_contain_text("127.0.0.1")

    page.goto(f"/tasks/{priced}")
    expect(page.get_by_text("Sent to 127.0.0.1")).to_be_visible()
    page.get_by_role("link", name="tokens · $3.00").click()
    expect(steps).to_be_visible()
