"""Four office jobs, from the request to the delivered files: no shell, and one approval each."""

from datetime import date, timedelta

import docx
import openpyxl
import pptx

from deskhand.core import events as e
from deskhand.core.results import Checked
from tests.documents.editing.samples import changed_parts, excel, paragraph, resolved, run, word
from tests.support.model_server import call

BRIEF = """# Larkfield Cycles: renewal brief

The contract ends on 30 April.[^1] Fees came to $76,500.[^2]

## Usage

| Quarter | Fees |
|---|---|
| Q1 | $36,000 |
| Q2 | $40,500 |

[^1]: notes.docx
[^2]: account.xlsx, Data!B4
"""
CHART = "```chart\ntype: column\ntitle: Revenue\nunit: €\nQuarter,Revenue\nQ1,90045\nQ2,182091\nQ3,276138\n```"
TABLE = """| Quarter | Revenue | Change |
|---|---|---|
| Q1 | €90,045 | – |
| Q2 | €182,091 | +102.2% |
| Q3 | €276,138 | +51.6% |"""
REPORT = f"# Sales report\n\n## Quarter on quarter\n\n{TABLE}\n\n{CHART}"
DECK = f"""# Sales review
For the leadership team

## Revenue tripled
- It grew in every quarter

Notes: Lead with the total.

## By quarter
{CHART}

## Growth slowed
{TABLE}

## Risks
- One product makes all of it

## Next steps
1. Plan stock for Q4
"""
BY_QUARTER = """
SELECT quarter(Date) AS q, sum(Amount) AS revenue, round(100 * (revenue / lag(revenue) OVER (ORDER BY q) - 1), 1)
FROM 'sales.csv' GROUP BY q ORDER BY q"""


async def finish(desk, goal, *replies):
    """Approve the first card for the task. Returns what it showed."""
    desk.model.script(*replies)
    state = await desk.run(goal)
    card = state.open_ask
    state = await desk.answer(state, remember="task")
    assert state.status == "done"
    assert set(desk.outcomes(state)) == {"done"}
    facts = [fact for event in desk.events(state, e.CallFinished) for fact in event.result.facts]
    checks = [fact for fact in facts if isinstance(fact, Checked)]
    assert checks
    assert all("opens" in check.checked and not check.problems for check in checks)
    return "\n".join(card.notes)


def read(desk, name):
    return "\n".join(desk.app.reader.lines(desk.folder / name))


async def test_notes_and_a_workbook_become_a_brief_with_sources(desk):
    def fill(_, sheet):
        for n, row in enumerate([("Quarter", "Fees"), ("Q1", 36000), ("Q2", 40500)]):
            sheet.write_row(n, 0, row)
        sheet.write_formula("B4", "=SUM(B2:B3)", None, 76500)

    (desk.folder / "account.xlsx").write_bytes(excel(fill))
    (desk.folder / "notes.docx").write_bytes(word(paragraph("The contract ends on 30 April.")))
    card = await finish(
        desk,
        "Write a renewal brief, with sources",
        [call("read_file", path="notes.docx"), call("read_file", path="account.xlsx")],
        call("create_document", path="brief.docx", markdown=BRIEF),
        "[Brief](artifact:brief.docx)",
    )
    assert "ends on 30 April" in desk.results[0]
    assert "B4: 76500 [=SUM(B2:B3)]" in desk.results[1]
    assert "Fees came to $76,500." in card
    brief = docx.Document(desk.folder / "brief.docx")
    assert (brief.paragraphs[0].style.name, brief.paragraphs[0].text) == ("Title", "Larkfield Cycles: renewal brief")
    assert [cell.text for cell in brief.tables[0].columns[1].cells] == ["Fees", "$36,000", "$40,500"]
    assert "$76,500.[^2]\n[^1]: notes.docx\n[^2]: account.xlsx, Data!B4" in read(desk, "brief.docx")


async def test_a_contract_becomes_a_redline_and_a_risk_table(desk):
    contract = word(paragraph("甲方应在", run("15日内", "<w:b/>"), "付款。"), paragraph("甲方承担无限责任。"))
    (desk.folder / "合同.docx").write_bytes(contract)
    edits = [
        {"find": "在15日内付款", "replace": "在45日内付款", "comment": "我方账期为45日。"},
        {"find": "无限责任", "replace": "有限责任", "comment": "应设上限。"},
    ]
    columns = ["风险", {"name": "等级", "fills": {"高": "red"}}]
    risks = {"name": "风险", "columns": columns, "rows": [["账期过短", "中"], ["责任无上限", "高"]]}
    card = await finish(
        desk,
        "审阅合同，给我修订版和风险清单",
        [call("read_file", path="合同.docx"), call("load_tools", names=["create_workbook"])],
        [
            call("create_workbook", path="风险.xlsx", sheets=[risks]),
            call("edit_document", path="合同.docx", edits=edits, track_changes=True, save_as="修订版.docx"),
        ],
        "[修订版](artifact:修订版.docx) [风险清单](artifact:风险.xlsx)",
    )
    assert "责任无上限 | 高" in card
    assert (desk.folder / "合同.docx").read_bytes() == contract
    redline = (desk.folder / "修订版.docx").read_bytes()
    assert resolved(redline, accept=True) == ["甲方应在45日内付款。", "甲方承担有限责任。"]
    assert resolved(redline, accept=False) == resolved(contract, accept=False)
    assert "word/styles.xml" not in changed_parts(contract, redline)
    document = docx.Document(desk.folder / "修订版.docx")
    assert document.element.xpath("//w:ins/w:r[w:rPr/w:b]/w:t/text()") == ["45"]
    assert [comment.text for comment in document.comments] == ["我方账期为45日。", "应设上限。"]
    sheet = openpyxl.load_workbook(desk.folder / "风险.xlsx").active
    assert list(sheet.values) == [("风险", "等级"), ("账期过短", "中"), ("责任无上限", "高")]
    assert (sheet.freeze_panes, [str(rule.sqref) for rule in sheet.conditional_formatting]) == ("A2", ["B2:B3"])


async def test_sales_become_a_report_with_changes_and_a_chart(desk):
    days = [date(2025, 1, 1) + timedelta(n) for n in range(273)]
    amounts = {0: "1.000,50", 1: "2.001,00", 2: "3.001,50"}
    rows = [f"{day:%d.%m.%Y};{amounts[(day.month - 1) // 3]}" for day in days]
    (desk.folder / "sales.csv").write_text("\n".join(["Sales export", "", "Date;Amount", *rows]))
    card = await finish(
        desk,
        "Report on sales, quarter on quarter",
        call("query_data", sql=BY_QUARTER),
        call("create_document", path="report.docx", markdown=REPORT),
        "[Report](artifact:report.docx)",
    )
    assert "1 | 90045.00 | NULL\n2 | 182091.00 | 102.2\n3 | 276138.00 | 51.6" in desk.results[0]
    assert "+51.6%" in card
    report = docx.Document(desk.folder / "report.docx")
    assert [cell.text for cell in report.tables[0].rows[2].cells] == ["Q2", "€182,091", "+102.2%"]
    assert len(report.inline_shapes) == 1


async def test_the_report_becomes_a_six_slide_deck(desk):
    await finish(desk, "Write the report", call("create_document", path="report.docx", markdown=REPORT), "Done.")
    card = await finish(
        desk,
        "Make six slides of the report",
        call("read_file", path="report.docx"),
        call("create_document", path="deck.pptx", markdown=DECK),
        "[Deck](artifact:deck.pptx)",
    )
    assert "Revenue: Q1 = €90045, Q2 = €182091, Q3 = €276138" in desk.results[0]
    assert card.startswith("It has 6 slides.\n# Sales review")
    cover, summary, chart, table, *_ = slides = pptx.Presentation(desk.folder / "deck.pptx").slides
    assert (len(slides), cover.slide_layout.name) == (6, "Title Slide")
    assert summary.notes_slide.notes_text_frame.text == "Lead with the total."
    assert [shape.chart.series[0].values for shape in chart.shapes if shape.has_chart] == [(90045, 182091, 276138)]
    assert [shape.table.cell(3, 2).text for shape in table.shapes if shape.has_table] == ["+51.6%"]
