from decimal import Decimal

import pytest

from deskhand.core.errors import DeskhandError

CLEAN = "region,units,amount\nNorth,2,10.5\nSouth,3,20\nEast,5,1.25\n"
ROWS = [("North", 2, Decimal("10.5")), ("South", 3, 20), ("East", 5, Decimal("1.25"))]


def names(answer):
    return [column.name for column in answer.columns]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), None),
        (CLEAN.replace(",", "\t"), None),
        (CLEAN.replace(",", " | "), None),
        ("sep=;\n" + CLEAN.replace(",", ";"), None),
        (CLEAN.replace("\n", ",\r"), None),
        ("\n,,\n" + CLEAN.replace("South", "\n  \n,,\nSouth") + ",,\n\n", None),
        ("Sales report, first quarter\n\n" + CLEAN, "row 1 'Sales report | first quarter'"),
        ("Account:,12345\nPrinted:,2024-05-01\n" + CLEAN, "row 2 'Printed: | 2024-05-01'"),
        ("# Exported today\n" + CLEAN, "above the header"),
        ("Details,Values,\n" + CLEAN, "above the header"),
        (CLEAN.replace("North", ",pcs,EUR\nNorth"), "as units: row 2"),
        (CLEAN.replace("East", "region,units,amount\nEast"), "repeats of the header: row 4"),
        (CLEAN + "Total,10,31.75\n", "as totals (keep_totals=true keeps them): row 5"),
        (CLEAN + "合计,,31.75\n\n制表人：王小样\n", "below the table: row 7"),
        (CLEAN + ",10,31.75\n", "as totals"),
        (
            CLEAN.replace("East", "Subtotal,5,30.5\nEast") + "Grand Total,10,31.75\n",
            "row 4 'Subtotal | 5 | 30.5', row 6",
        ),
        (CLEAN.replace("East", "Inland total,5,30.5\nEast"), "as totals"),
        (CLEAN + "Source: the ledger\n", "below the table"),
    ],
)
def test_an_untidy_file_gives_the_clean_table_and_says_what_was_left_out(read, text, told):
    answer = read(text)
    assert (names(answer), answer.rows) == (["region", "units", "amount"], ROWS)
    assert told in answer.text() if told else len(answer.notes) == 1


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_chinese_is_read_in_the_encodings_that_excel_saves(read, encoding):
    answer = read("地区,客户名称,销售额\n华东,示例贸易有限公司,12\n华南,样本科技有限公司,30\n", encoding=encoding)
    assert (names(answer)[0], answer.rows[1]) == ("地区", ("华南", "样本科技有限公司", 30))


def test_a_company_called_total_is_kept_with_a_warning(read):
    answer = read("company,revenue\nAcme,5\nTotal,7\nZenith,9\n")
    assert answer.count == 3
    assert "may be totals" in answer.text()


def test_totals_can_be_kept(read):
    assert read(CLEAN + "Total,10,31.75\n", "keep_totals=true").count == 4


@pytest.mark.parametrize(
    ("text", "expected", "count"),
    [
        ("region,Q1,,Q2,\n,units,amount,units,amount\nN,1,2,3,4\nS,5,6,7,8\n", "region,Q1 units,Q1 amount,Q2 units", 2),
        (",2023,2024\nNorth,1,2\nSouth,3,4\n", "column0,2023,2024", 2),
        ("item,2024-01-31,2024-02-29\nRent,1,2\n", "item,2024-01-31,2024-02-29", 1),
        ("name,1,2,3\nAnn,8,8,7\n", "name,1,2,3", 1),
        (",Mon,Tue\nAnn,early,late\nBo,late,off\n", "column0,Mon,Tue", 2),
        ("a,A,b\n1,2,3\n", "a,A_1,b", 1),
        ("#,name\n1,Ann\n", "#,name", 1),
        ("a,b,c,d,e\n1,,,,\n2,,,,\n3,x,,,\n", "a,b,c,d,e", 3),
        ("Ann,1990\nBo,1985\n", "column0,column1", 2),
        ("A1,12.5\nA2,3\n", "column0,column1", 2),
        ("note\nred, green\nblue\npink\n", "note", 3),
        ("amount\n1,5\n2,25\n3,75\n", "amount", 3),
        ('a,b\n1,"two\nlines"\n2,"say ""hi"", twice"\n', "a,b", 2),
        ('a\tb\n"Big" pipe\t1\n12" pipe\t2\n', "a,b", 2),
        ("name,age\nAnn,n/a\nBo,30\nCy,41\n", "name,age", 3),
        ("name,age\nAnn,30\nBo,\n", "name,age", 2),
    ],
)
def test_the_header_is_found_and_no_data_is_lost(read, text, expected, count):
    answer = read(text)
    assert ",".join(names(answer)).startswith(expected)
    assert answer.count == count


def test_options_overrule_what_would_be_found(read):
    assert read("x\n" + CLEAN, "skip=2, header=false").rows == ROWS
    assert read(CLEAN, "range='B1:C2'").rows == [(2, Decimal("10.5"))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "West, upper,1,2\n", "Line 5 has 4 cells"),
        (CLEAN.replace("South", '"South'), "quotes from line 3"),
        ("", "empty"),
        ("<html><table>", "read_file"),
    ],
)
def test_a_broken_file_names_the_place(read, text, cause):
    with pytest.raises(DeskhandError, match=cause):
        read(text)


def test_ragged_rows_can_be_left_out_and_are_listed(read):
    answer = read(CLEAN + "West, upper,1,2\n", "ignore_errors=true")
    assert answer.rows == ROWS
    assert "row 5" in answer.text()


def test_a_payment_statement_with_padding_tabs_and_a_ruled_footer(read):
    head = "交易记录明细查询\n账号:[a]\n--------明细列表--------\n交易号   ,时间  ,对方 ,金额 ,\n"
    rows = "0012\t,2025-01-01 10:00:00 ,甲 ,12.50 ,\n0013\t,2025-01-02 10:00:00 ,乙 ,7.00 ,\n"
    answer = read(
        f"{head}{rows}---------------\n共2笔记录\n已收入:0笔,0.00元\n导出时间:[2025-02-01]\n用户:丙\n", encoding="gbk"
    )
    assert [(row[0], float(row[3])) for row in answer.rows] == [("0012", 12.5), ("0013", 7)]
    assert "Left out below the table" in answer.text()


def test_codes_that_an_export_wraps_for_excel_are_unwrapped(read):
    assert read('id,n\n="007",1\n="",2\n').rows == [("007", 1), (None, 2)]
