import io

import docx
import pytest
from docx.shared import Pt, RGBColor

from deskhand.core.errors import DeskhandError
from tests.support.machine import shared
from tests.support.writing import CHART, EVERYTHING, as_template, image, parts, saved, select, write

BODY = "word/document.xml"
# From the schema (ECMA-376, wml.xsd), leaving out what we never write.
ORDER = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd tabs snapToGrid "
    "spacing ind jc outlineLvl",
    "rPr": "rStyle rFonts b bCs i iCs strike noProof color sz szCs u shd vertAlign lang",
    "tblPr": "tblStyle tblStyleRowBandSize tblW tblInd tblBorders tblLayout tblCellMar tblLook",
    "tcPr": "tcW shd vAlign",
    "sectPr": "footerReference pgSz pgMar",
    "style": "name basedOn next qFormat pPr rPr tblPr tblStylePr",
    "numbering": "abstractNum num",
    "settings": "defaultTabStop characterSpacingControl updateFields footnotePr compat",
}


@pytest.fixture(scope="module")
def brief():
    written = write("docx", EVERYTHING + "\n\n## End\n\n***~~<u><sup>`all`</sup></u>~~***:\n\n- a\n\n  ![x](map.png)")
    assert written.problems == ()
    return written.data


def opened(data):
    return docx.Document(io.BytesIO(data))


def styled(data):
    return {paragraph.text: paragraph.style.name for paragraph in opened(data).paragraphs}


def test_text_has_real_styles_and_the_file_has_properties(brief):
    wanted = {"Larkfield brief": "Title", "Summary": "Heading 1", "First": "List Number", "Depots": "Caption"}
    assert wanted.items() <= styled(brief).items()
    properties = opened(brief).core_properties
    assert (properties.title, properties.author, properties.comments) == ("Larkfield brief", "", "")
    assert select(brief, "word/footer1.xml", "//w:instrText/text()") == [" PAGE "]


def test_elements_stand_in_the_order_of_the_schema(brief):
    seen = set()
    for part in (name for name in parts(brief) if name.startswith("word/") and name.endswith(".xml")):
        for element in select(brief, part, "//*[starts-with(name(), 'w:')]"):
            if order := ORDER.get(name := element.tag.rpartition("}")[2]):
                places = [order.split().index(child.tag.rpartition("}")[2]) for child in element]
                assert places == sorted(places), (part, name)
                seen.add(name)
    assert seen == set(ORDER)


def test_each_numbered_list_starts_at_its_own_number():
    data = write("docx", "1. a\n   1. b\n2. c\n\ntext\n\n1. d\n\ntext\n\n7. e").data
    lists = select(data, BODY, "//w:numId/@w:val")
    starts = [
        select(data, "word/numbering.xml", f"string(//w:num[@w:numId={n}]//w:startOverride/@w:val)") for n in lists
    ]
    assert select(data, BODY, "//w:ilvl/@w:val") == ["0", "1", "0", "0", "0"]
    assert (lists[0], len(set(lists)), starts) == (lists[2], 4, ["1", "1", "1", "1", "7"])


def test_a_table_repeats_its_header_and_gives_long_text_the_room():
    data = write("docx", f"|Id|Comment|Sum|\n|-|-|-|\n|A|{'long words ' * 30}|1,200|").data
    (table,) = opened(data).tables
    narrow, wide, _ = (column.width for column in table.columns)
    assert wide > 5 * narrow
    assert len(select(data, BODY, "//w:tr[1]/w:trPr/w:tblHeader")) == 1
    assert select(data, BODY, "//w:tc[3]//w:jc/@w:val") == ["right", "right"]


def test_two_tables_never_touch():
    data = write("docx", "|a|\n|-|\n|1|\n\n|b|\n|-|\n|2|").data
    assert [e.tag.rpartition("}")[2] for e in select(data, BODY, "w:body/*")] == ["tbl", "p", "tbl", "p", "sectPr"]


def test_a_footnote_cited_twice_exists_once_and_keeps_its_link(brief):
    (note,) = select(brief, BODY, "//w:footnoteReference/@w:id")
    assert select(brief, "word/footnotes.xml", f"string(//w:footnote[@w:id={note}])") == " From the notes."
    assert select(brief, BODY, "count(//w:instrText[contains(., 'NOTEREF')])") == 1
    assert b"https://example.com/notes" in parts(brief)["word/_rels/footnotes.xml.rels"]


def test_contents_and_links_lead_to_headings(brief):
    targets = select(brief, BODY, "//w:hyperlink/@w:anchor")
    headings = [select(brief, BODY, f"string(//w:p[w:bookmarkStart/@w:name='{name}'])") for name in targets]
    assert headings == ["Summary", "Plan", "Figures", "End", "Plan"]


def test_a_page_break_leaves_no_empty_paragraph(brief):
    assert select(brief, BODY, "string(//w:p[w:pPr/w:pageBreakBefore])") == "Figures"


def test_a_large_picture_is_kept_within_the_margins():
    document = opened(write("docx", "![](big.png)", files={"big.png": image(size=(3000, 300))}).data)
    (picture,), (page,) = document.inline_shapes, document.sections
    assert picture.width == pytest.approx(page.page_width - page.left_margin - page.right_margin, rel=0.001)
    assert picture.width / picture.height == pytest.approx(10, rel=0.001)


def test_front_matter_sets_the_paper_and_japanese_gets_its_font():
    data = write("docx", "---\npaper: Letter\norientation: landscape\n---\n" + "売上の報告です。" * 3).data
    assert opened(data).sections[0].page_width == Pt(792)
    assert select(data, "word/styles.xml", "//w:rPrDefault//@w:eastAsia") == ["Yu Gothic", "ja-JP"]


def letterhead():
    document = docx.Document()
    document.styles["Heading 1"].font.color.rgb = RGBColor(0x80, 0, 0x20)
    document.sections[0].header.paragraphs[0].text = "Larkfield Ltd"
    document.add_comment(document.add_paragraph("Old secret").runs, "Old remark")
    document.add_picture(io.BytesIO(image("JPEG")))
    document.add_section()
    return document


def test_a_template_gives_its_design_and_none_of_its_content():
    data = write("docx", "# T\n## A\n|a|\n|-|\n|1|", as_template(saved(letterhead()))).data
    document = opened(data)
    assert document.sections[0].header.paragraphs[0].text == "Larkfield Ltd"
    assert str(document.paragraphs[1].style.font.color.rgb) == "800020"
    assert select(data, "word/styles.xml", "//w:style[@w:styleId='ReportTable']//w:shd/@w:fill")[0] == "800020"
    assert not [name for name, part in parts(data).items() if b"Old " in part or name.endswith((".jpg", ".jpeg"))]


@pytest.mark.parametrize("name", ["heading 1", "标题 1", "Überschrift 1"])
def test_a_localised_heading_style_is_found(name):
    template = docx.Document()
    style = template.styles["Heading 1"]
    style.style_id, style.element.name_val = "1", name
    assert select(write("docx", "# T\n## A", saved(template)).data, BODY, "//w:pStyle/@w:val") == ["Title", "1"]


def test_a_template_keeps_the_style_of_its_own_tables():
    template = docx.Document()
    template.add_table(1, 1, "Light Grid")
    (table,) = opened(write("docx", "|a|\n|-|\n|1|", saved(template)).data).tables
    assert table.style.name == "Light Grid"


def test_real_documents_serve_as_templates_with_every_style_defined():
    paths = [path for path in shared("data/office/docx").iterdir() if "protected" not in path.name]
    assert len(paths) > 20
    for path in paths:
        written = write("docx", EVERYTHING.replace(CHART, ""), path.read_bytes())
        used = select(written.data, BODY, "(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val")
        assert set(used) <= set(select(written.data, "word/styles.xml", "//@w:styleId")), path.name
        assert written.problems == (), path.name
        assert not [name for name in parts(written.data) if "vba" in name or "comments" in name], path.name


def test_a_template_of_another_kind_is_refused():
    for template in (b"text", write("pptx", "# T").data):
        with pytest.raises(DeskhandError, match="not an ordinary docx or dotx"):
            write("docx", "text", template)


def test_one_of_our_own_documents_serves_as_a_template(brief):
    data = write("docx", "# Next\n|a|\n|-|\n|1|", brief).data
    assert select(data, BODY, "//w:tr[1]//w:pStyle/@w:val | //w:tr[1]//@w:fill") == ["17365D", "TableHeading"]
    assert not [name for name, part in parts(data).items() if b"Larkfield" in part or b"the notes" in part]


def test_a_heading_with_its_own_number_is_not_numbered_again_by_the_template():
    template = docx.Document()
    template.styles["Heading 1"].element.pPr.get_or_add_numPr().get_or_add_numId().val = 5
    data = write("docx", "# T\n## 1. Scope\n## 二、范围\n## 2026 plan", saved(template)).data
    assert select(data, BODY, "//w:p[.//w:numId/@w:val=0]//w:t/text()") == ["1. Scope", "二、范围"]


def test_the_contents_have_page_numbers_before_word_updates_them():
    data = write(
        "docx", "# T\n\n[TOC]\n\n## A\n\n> ## Quoted\n\n##\n\n\\pagebreak\n\n## B\n\n\\pagebreak\n\n### C"
    ).data
    entries = select(data, BODY, "//w:sdt//w:hyperlink")
    assert ["".join(text.text or "" for text in entry.iter("{*}t")) for entry in entries] == ["A1", "1", "B2", "C3"]
