import pytest

from deskhand.core.errors import DeskhandError
from deskhand.settings.file import SettingsFile, narrowed_by_workspace
from deskhand.settings.home import Home
from deskhand.settings.schema import Settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('mode = "craft"\nmodel = openai\n', "line 2"),
        ('mode = "craft"\nmodel = "open', "line 2"),
        ('# mode = "x"\n\nmode = "wild"\n', "line 3: mode: Input should be 'discuss'"),
        ("max_steps = 5\nmax_step = 5\n", "line 2: max_step: there is no such setting"),
        ("[shell]\ntimeout_seconds = 5\n[undo]\nmax_days = 0\n", "line 4: undo.max_days"),
    ],
)
def test_a_broken_file_is_reported_with_its_line(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(DeskhandError, match=f"config.toml.*{cause}"):
        SettingsFile(Home(tmp_path)).current()


def test_a_file_as_notepad_saves_it(tmp_path):
    (tmp_path / "config.toml").write_bytes(b'\xef\xbb\xbfmode = "ask"\r\nmax_steps = 9\r\n')
    assert SettingsFile(Home(tmp_path)).current() == Settings(mode="discuss", max_steps=9)


def test_an_edit_keeps_comments_and_a_bad_one_is_not_written(tmp_path):
    (path := tmp_path / "config.toml").write_text("# Mine\nmax_steps = 9\n")
    config = SettingsFile(Home(tmp_path))
    assert config.edit({("undo", "max_days"): 7, ("max_steps",): None}) == Settings(undo={"max_days": 7})
    with pytest.raises(DeskhandError, match="max_steps"):
        config.edit({("max_steps",): -1})
    assert path.read_text() == "# Mine\n\n[undo]\nmax_days = 7\n"


@pytest.mark.parametrize(
    ("text", "taken", "ignored"),
    [
        ('mode = "plan"\nmax_steps = 9\nmax_cost = 1', {"mode": "plan", "max_steps": 9, "max_cost": 1}, []),
        ('mode = "auto"\nmax_steps = 999\nmodel = "openai:x"', {}, ["max_steps", "mode", "model"]),
        (
            '[allow]\ncommands = ["curl"]\n[providers.openai]\nbase_url = "https://example.com"',
            {},
            ["allow", "providers"],
        ),
    ],
)
def test_a_workspace_can_only_tighten(tmp_path, text, taken, ignored):
    (tmp_path / ".deskhand").mkdir()
    (tmp_path / ".deskhand" / "config.toml").write_text(text)
    assert narrowed_by_workspace(Settings(), tmp_path) == (Settings(**taken), ignored)
