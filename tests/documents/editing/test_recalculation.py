import io

import openpyxl
import pytest

from deskhand.documents.editing.recalculation import recalculate


def book(*cells):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(cells)
    workbook.save(buffer)
    return buffer.getvalue()


def stored(data):
    return [cell.value for cell in openpyxl.load_workbook(io.BytesIO(data), data_only=True).active[1]]


def test_results_and_errors_are_stored():
    result = recalculate(book(2, "=A1*21", '=B1&"!"', "=1/0"))
    assert (stored(result.data), result.problem) == ([2, 42, "42!", "#DIV/0!"], None)


def test_an_unknown_function_costs_only_the_results_that_need_it():
    result = recalculate(book(2, "=MYMACRO(A1)", "=B1+1", "=A1+1"))
    assert stored(result.data) == [2, None, None, 3]
    assert "MYMACRO" in result.problem


@pytest.mark.parametrize(("formula", "cause"), [("=B1+1", "circular"), ("=SUM(1,", "Sheet!B1")])
def test_a_workbook_that_cannot_be_calculated_says_why(formula, cause):
    result = recalculate(book(2, formula))
    assert stored(result.data) == [2, None]
    assert cause in result.problem
