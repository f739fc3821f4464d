import pytest
from matplotlib import font_manager

from deskhand.documents.fonts import fonts_for
from tests.support.machine import missing


@pytest.fixture
def no_cjk_fonts(monkeypatch):
    if "Noto Sans CJK SC" not in font_manager.get_font_names():
        missing("Noto Sans CJK is not installed")
    latin = [face for face in font_manager.fontManager.ttflist if face.name.startswith(("DejaVu", "Last Resort"))]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", latin)


def test_latin_text_needs_one_family():
    fonts = fonts_for("Café\n\u200d€5")
    assert (len(fonts.families), fonts.problems) == (1, ())


def test_chinese_without_a_font_says_what_to_install(no_cjk_fonts, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    fonts = fonts_for("Q1 销售")
    assert fonts.missing == "销售"
    assert "Noto Sans CJK" in fonts.problems[0]


def test_a_newly_installed_font_is_found_in_its_regional_form(no_cjk_fonts):
    assert fonts_for("销售").missing == ""
    assert fonts_for("売上の推移").families[1] in ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans")
