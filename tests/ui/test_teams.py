from playwright.sync_api import expect

from tests.support.browser import button, expect_accessible, expect_status, message_box
from tests.support.model_server import Held, call, cast

STEPS = [{"content": step, "status": "pending"} for step in ("Review the terms", "Write the summary")]
PARTS = [
    {"goal": "Review the terms", "persona": "legal-reviewer", "read_only": False, "step": 1},
    {"goal": "Write the summary", "read_only": False, "step": 2},
]


def test_a_lead_shows_its_team_answers_for_it_and_undoes_its_work(page, served, model_server):
    slow = Held(call("write_file", path="summary.md", content="In short."))
    cast(
        model_server,
        deal=[call("todo_write", todos=STEPS), call("delegate", tasks=PARTS), "Both are ready."],
        terms=[call("create_document", path="review.docx", markdown="# Clause 4"), "Reviewed."],
        summary=[slow, "Summed up."],
    )
    lead = served.start_task("Look over the deal")
    page.goto(f"/tasks/{lead}")
    reviewer, writer = (page.get_by_role("region", name="Team").get_by_role("link").nth(n) for n in (0, 1))
    details = page.get_by_role("complementary")
    expect(reviewer).to_have_text("Legal reviewerReview the termsWaiting for you")
    expect(writer).to_contain_text("Working")
    expect_status(page, "Working")

    slow.release()
    expect_status(page, "Waiting for you")
    expect(page.get_by_role("navigation").get_by_role("img", name="Waiting for you")).to_be_visible()
    expect(button(page, "Allow once")).to_have_count(2)
    expect(page.get_by_role("heading", name="Clause 4")).to_have_count(1)
    expect_accessible(page)
    page.get_by_role("region", name="Legal reviewer").get_by_role("button", name="Allow once").click()
    expect(reviewer).to_contain_text("Done")
    expect(details).to_contain_text("1/2")
    expect_status(page, "Waiting for you")

    writer.click()
    expect(page.get_by_text("one part of a larger task")).to_be_visible()
    expect(message_box(page)).to_have_count(0)
    expect(button(page, "Add a folder")).to_have_count(0)
    page.get_by_role("link", name="Back to the main task").click()
    expect(button(page, "Add a folder")).to_be_visible()
    page.get_by_role("link", name="Inbox").click()
    expect(page.get_by_role("main").get_by_role("link", name="Look over the deal")).to_be_visible()
    button(page, "Allow once").click()
    page.go_back()
    expect_status(page, "Done")
    expect(details).to_contain_text("2/2")

    button(details.get_by_role("listitem").filter(has_text="review.docx"), "Undo").click()
    expect(page.get_by_text("Undone: Created review.docx")).to_be_visible()
    assert [path.name for path in served.folder.iterdir()] == ["summary.md"]
    button(details, "Redo").click()
    button(details, "Undo all").click()
    expect(button(details, "Redo")).to_have_count(2)
    assert list(served.folder.iterdir()) == []
