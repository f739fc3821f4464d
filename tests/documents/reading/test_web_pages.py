PAGE = "<title>Menu</title><script>track()</script><h1>Caf&eacute;</h1><p>A <b>fine</b> my_tea<img src='data:,x'></p>"


def test_a_saved_page_is_its_text(read):
    assert read("menu.html", PAGE) == ["[Title] Menu", "# Café", "A fine my_tea"]


def test_source_is_given_on_request_and_in_a_repository(read, reader, tmp_path):
    (tmp_path / "menu.html").write_text(PAGE)
    assert reader.page(tmp_path / "menu.html", markup=True) == PAGE
    (tmp_path / ".git").mkdir()
    assert read(tmp_path / "menu.html") == [PAGE]


def test_cells_stay_in_their_columns_under_one_that_spans_rows(read):
    table = "<table><tr><td rowspan=2>Tea<td>green<td>3<tr><td>black<td>4</table>"
    layout = f"<table><tr><td><p>Prices</p>{table}</td></tr></table>"
    assert read("a.html", layout) == ["Prices", "", "| Tea | green | 3 |", "|---|---|---|", "|  | black | 4 |"]


def test_a_page_is_decoded_as_it_declares(read):
    assert read("a.htm", '<meta charset="iso-8859-7"><p>Καλημέρα</p>'.encode("iso-8859-7")) == ["Καλημέρα"]
