"""Makes the tour's folder. The customer and its figures are fictional."""

import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

_NOTES = {
    "What they said": [
        "Deliveries have been on time since May, and they are pleased with that.",
        "Two September shipments of the oak desk arrived damaged. The credit note is still open.",
        "They open a second office in March and will need about 120 more workstations.",
    ],
    "What we promised": [
        "Issue the credit note by 17 October.",
        "Send a quote for the second office by 31 October.",
    ],
}
_ORDERS = [
    (date(2026, 4, 14), "Q2", "Oak desk", 40, 420),
    (date(2026, 5, 20), "Q2", "Task chair", 60, 210),
    (date(2026, 6, 9), "Q2", "Monitor arm", 50, 84),
    (date(2026, 7, 7), "Q3", "Oak desk", 55, 420),
    (date(2026, 8, 18), "Q3", "Task chair", 70, 210),
    (date(2026, 9, 15), "Q3", "Monitor arm", 50, 84),
]
_AGREEMENT = """
= Supply agreement: Example Studios (fictional)
+ This agreement runs until 31 January 2027.
+ Either party may end it by written notice 60 days before that date. Otherwise it renews for one year.
+ A single order above 60,000 US dollars earns a discount of 8%.
"""


@dataclass(frozen=True)
class Tour:
    goal: str
    folder: Path
    model: str


def prepare_tour() -> Tour:
    """In a new temporary folder, so that the tour touches nothing of the user's."""
    folder = Path(tempfile.mkdtemp(prefix="deskhand-tour-")).resolve()
    _write_notes(folder / "Meeting notes.docx")
    _write_orders(folder / "Orders.xlsx")
    _write_agreement(folder / "Agreement.pdf")
    script = Path(__file__).with_name("script.json")
    return Tour("Write a customer brief from the notes and numbers here", folder, f"script:{script}")


def _write_notes(path: Path) -> None:
    import docx

    notes = docx.Document()
    notes.add_heading("Meeting with Example Studios (fictional), 6 October 2026", 1)
    for heading, points in _NOTES.items():
        notes.add_heading(heading, 2)
        for point in points:
            notes.add_paragraph(point, "List Bullet")
    notes.save(str(path))


def _write_orders(path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet("Orders")
        sheet.set_column(0, 5, 14)
        sheet.write_row(
            0, 0, ["Date", "Quarter", "Product", "Units", "Price", "Revenue"], workbook.add_format({"bold": True})
        )
        for row, order in enumerate(_ORDERS, start=1):
            sheet.write_row(row, 0, order)
            sheet.write_formula(row, 5, f"=D{row + 1}*E{row + 1}", None, order[3] * order[4])


def _write_agreement(path: Path) -> None:
    import typst

    path.write_bytes(typst.compile(_AGREEMENT.encode()))
