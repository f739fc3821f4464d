import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import DeskhandError
from deskhand.documents.text import NotTextError, decode, open_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("姓名,金额\n张三,100\n", "gbk"),
        ("你好", "gbk"),
        ("id,city\n1,北京\n2,上海\n", "gbk"),
        ("名前,年齢\r\n佐藤,30\r\n", "cp932"),
        ("이름,나이\n김철수,30\n", "cp949"),
        ("姓名,金額\n張三,100\n會議記錄\n", "cp950"),
        ("prénom,âge\nFrançois,31\nHélène,28\n", "cp1252"),
        ("price\n£5\n", "cp1252"),
        ("BMW;Köln;12,50 €\n", "cp1252"),
        ("imię;miasto\nŁukasz;Łódź\nMałgorzata;Gdańsk\n", "cp1250"),
        ("имя,город\nИван,Москва\n", "cp1251"),
        ("姓名\t金额\r\n", "utf-16"),
        ("name,city\nJosé,Lima\n", "utf-16-le"),
        ("名", "utf-32"),
        ("Tea,€3\n", "utf-8-sig"),
        ("\x1b[31mred\x1b[0m\n", "utf-8"),
        ("id,name\n" + "1,Ann\n" * 9 + "2,Bo\0\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_short_files_decode_and_encode_back(text, encoding):
    data = text.encode(encoding)
    decoded = decode(data)
    assert decoded.text == text
    assert decoded.encode(text) == data
    assert decoded.encode(text + "x") == (text + "x").encode(encoding)


@given(st.text("aBM Z+~{\n\x1b\x7fé€±§中あ😀\ufffd"))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()).text == text


def test_an_edit_keeps_the_code_that_windows_uses_for_a_character_with_two():
    data = "名前,住所\n".encode("cp932") + b"\xfb\xfc" + "橋,東京\n".encode("cp932")
    decoded = decode(data)
    assert "髙橋" in decoded.text
    assert decoded.encode(decoded.text + "end") == data + b"end"


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(DeskhandError, match="cp1252, which has no '中'"):
        decode("crème brûlée".encode("cp1252")).encode("crème 中")


@pytest.mark.parametrize("data", [bytes(100), bytes(range(256)) * 4, b"\x7fELF\x02\x01\x01\0\0\0\0\0\x03\0"])
def test_binary_data_is_refused(data):
    with pytest.raises(NotTextError, match="binary"):
        decode(data)


def test_a_stream_finds_the_encoding_after_megabytes_of_ascii(tmp_path):
    (tmp_path / "late.csv").write_bytes(b"1,abc\n" * 400_000 + "张三,北京市朝阳区\n".encode("gbk"))
    with open_text(tmp_path / "late.csv") as stream:
        assert stream.read().endswith("abc\n张三,北京市朝阳区\n")


def test_a_stray_byte_can_be_read_past_but_not_edited(tmp_path):
    data = "你好\n".encode() * 10 + b"\xff"
    (tmp_path / "app.log").write_bytes(data)
    with open_text(tmp_path / "app.log") as stream:
        assert stream.read() == "你好\n" * 10 + "\ufffd"
    with pytest.raises(NotTextError, match="mixed encoding"):
        decode(data)
