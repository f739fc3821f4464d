from decimal import Decimal

import pytest

from deskhand.core.errors import DeskhandError

WEB = """<html><meta charset="gbk"><table><tr><td>示例银行</table>
<table><thead><tr><td colspan=3>对账单<tr><th>编号<th>对方<th>金额</thead>
<tr><td>007<td>甲<br>公司<td>1,200.50<tr><td colspan=2>008<td>3<tr><td>合计<td><td>1,203.50</table>"""
XML = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="Empty"/><Worksheet ss:Name="Q1"><Table>
<Row><Cell><Data>id</Data></Cell><Cell><Data>who</Data></Cell><Cell><Data>amount</Data></Cell></Row>
<Row><Cell><Data>007</Data></Cell><Cell><Data>甲 公司</Data></Cell><Cell><Data>1200.5</Data></Cell></Row>
<Row><Cell><Data>008</Data></Cell><Cell ss:Index="3"><Data>3</Data></Cell></Row></Table></Worksheet></Workbook>"""


@pytest.mark.parametrize("data", [WEB.encode("gbk"), XML.encode()], ids=["html", "xml"])
def test_an_export_that_is_only_named_xls_is_a_table(ask, tmp_path, data):
    (tmp_path / "a.xls").write_bytes(data)
    assert ask("FROM read_xlsx('a.xls', sheet='q1')").rows == [("007", "甲 公司", Decimal("1200.5")), ("008", None, 3)]


@pytest.mark.parametrize("text", ["<html><p>Sign in</p>", '<?xml version="1.0"?><feed/>', "%PDF-1.7"])
def test_a_file_with_no_table_points_to_read_file(read, text):
    with pytest.raises(DeskhandError, match="read_file"):
        read(text)
