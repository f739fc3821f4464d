import openpyxl
import pytest

from deskhand.core.errors import DeskhandError
from deskhand.tools.edit_workbook import edit_workbook


def test_a_workbook_is_made_and_then_edited_with_its_results_stored(bench):
    bench.call(edit_workbook, path="plan.xlsx", values={"A1": [2, "=A1", True]}, formulas={"D1": "=10/A1"})
    result = bench.call(edit_workbook, path="plan.xlsx", values={"A1": 0})
    sheet = openpyxl.load_workbook(bench.work / "plan.xlsx", data_only=True).active
    assert [cell.value for cell in sheet[1]] == [0, "=A1", True, "#DIV/0!"]
    assert result.changes.notes == ("Problem: Formulas give errors: Sheet1!D1 (#DIV/0!).", "Sheet1!A1: 2 → 0")
    assert "Sheet1!D1 (#DIV/0!)" in result.text


def test_a_new_file_must_be_an_xlsx(bench):
    with pytest.raises(DeskhandError, match=r"must end in \.xlsx"):
        bench.call(edit_workbook, path="plan.csv", values={"A1": 1})
