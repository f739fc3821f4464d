import os
import shutil
import zipfile
from pathlib import Path

import pytest

from deskhand.core.errors import DeskhandError
from deskhand.settings.models import NetworkSettings
from deskhand.skills import sources
from deskhand.skills.installer import Installer
from tests.support.desk import contents
from tests.support.know_how import committed, make_catalogue, make_persona, make_skill, write
from tests.support.loopback import Http, Loopback

NETWORK = NetworkSettings()
SKILL = "---\ndescription: Closes the month\n---\nCount."


@pytest.fixture
def installer(home, library):
    return Installer(home, library)


def install_all(installer, source, hint=None):
    offer = installer.preview(str(source), NETWORK, hint)
    return [item.id for item in installer.install(offer.id, [item.id for item in offer.items])]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("form", ["folder", "zip", "git"])
def test_a_catalogue_is_previewed_and_then_installed_in_part(installer, library, home, tmp_path, form):
    source = make_catalogue(tmp_path / "catalogue")
    if form == "zip":
        source = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "catalogue")
    offer = installer.preview(committed(source).as_uri() if form == "git" else str(source), NETWORK)
    items = {item.id: item for item in offer.items}
    assert items.keys() == {"skill:close", "skill:报销", "persona:keeper", "plugin:finance"}
    assert [Path(problem.path).name for problem in offer.problems] == ["broken"]
    [server] = items["plugin:finance"].servers
    assert (server.runs, "BANK_KEY" in server.settings) == ("no-such-bank-server --books 'my books'", True)
    assert installer.text_of(offer.id, "skill:close", "scripts/run.py") == "print('closed')"
    assert "close" not in library.skills().entries

    installer.install(offer.id, ["skill:close", "plugin:finance"])
    assert {skill.name for skill in library.skills() if skill.origin != "built-in"} == {"close", "audit"}
    assert {expert.name for expert in library.experts() if expert.origin != "built-in"} == {"auditor"}
    assert not list(home.cache.glob("previews/*"))
    with pytest.raises(DeskhandError, match="Remove the plugin"):
        installer.remove("skill", "audit")
    installer.remove("plugin", "finance")
    assert "audit" not in library.skills().entries


def test_what_is_installed_is_what_was_previewed(installer, home, tmp_path):
    source = make_skill(tmp_path, "close", files={"run.sh": "echo hi"})
    (source / "run.sh").chmod(0o755)
    before, offer = contents(source), installer.preview(str(source), NETWORK)
    make_skill(tmp_path, "close", body="Changed since.", files={"extra.py": ""})
    installer.install(offer.id, ["skill:close"])
    assert contents(home.root / "skills/close") == before
    assert (home.root / "skills/close/run.sh").stat().st_mode & 0o100


def test_what_is_replaced_or_removed_is_kept(installer, library, home, tmp_path):
    make_skill(home.root / "skills", "close", body="Mine.").rename(home.root / "skills/another-name")
    source = make_skill(tmp_path, "close", body="Theirs.")
    assert installer.preview(str(source), NETWORK).items[0].replaces
    install_all(installer, source)
    assert library.skills().get("close").instructions == "Theirs."
    installer.remove("skill", "close")
    assert not list((home.root / "skills").iterdir())
    assert {file.read_text().split()[-1] for file in home.root.glob("removed/*/*/SKILL.md")} == {"Mine.", "Theirs."}


def test_a_broken_skill_can_be_removed_and_a_built_in_one_cannot(installer, library, home):
    write(home.root / "skills/bad/SKILL.md", "Oops")
    installer.remove("skill", "bad")
    assert not library.skills().problems
    for name, cause in [("meeting", "built in"), ("../cache", "no skill named")]:
        with pytest.raises(DeskhandError, match=cause):
            installer.remove("skill", name)


def test_a_failure_in_mid_install_leaves_all_as_it_was(installer, home, tmp_path):
    before = contents(make_skill(home.root / "skills", "close", body="Mine.").parent)
    offer = installer.preview(str(make_catalogue(tmp_path / "catalogue")), NETWORK)
    write(home.root / "personas", "A file where a folder must go.")
    with pytest.raises(FileExistsError):
        installer.install(offer.id, ["skill:close", "skill:报销", "persona:keeper"])
    assert contents(home.root / "skills") == before


@pytest.mark.parametrize("renamed", [0, 1, 2])
def test_a_replacement_that_a_kill_cut_short_is_finished(installer, library, home, tmp_path, monkeypatch, renamed):
    make_skill(home.root / "skills", "close", body="Mine.")
    offer = installer.preview(str(make_skill(tmp_path, "close", body="Theirs.")), NETWORK)
    rename, done = Path.rename, []

    def until_killed(source, target):
        if len(done) < renamed:
            done.append(rename(source, target))
        if len(done) == renamed:
            raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", until_killed)
        with pytest.raises(SystemExit):
            installer.install(offer.id, ["skill:close"])
    Installer(home, library)
    assert library.skills().get("close").instructions == "Theirs."
    assert [file.read_text().split()[-1] for file in home.root.glob("removed/*/*/SKILL.md")] == ["Mine."]


def test_what_was_removed_a_month_ago_goes_to_the_trash(installer, home, monkeypatch):
    monkeypatch.setattr("send2trash.send2trash", (trashed := []).append)
    for name in ("old", "recent", "last"):
        make_skill(home.root / "skills", name)
    old = installer.remove("skill", "old").parent
    installer.remove("skill", "recent")
    os.utime(old, (0, 0))
    installer.remove("skill", "last")
    assert trashed == [old]


def test_a_lone_persona_and_a_plugin_without_a_manifest(installer, tmp_path):
    make_skill(tmp_path / "kit/skills", "close")
    assert install_all(installer, make_persona(tmp_path / "kit", "keeper")) == ["persona:keeper"]
    assert install_all(installer, tmp_path / "kit", "plugin") == ["plugin:kit"]


def test_a_zip_from_chinese_windows(installer, home, tmp_path):
    file = zipped(tmp_path / "a.zip", {"NAME\\SKILL.md": SKILL, "__MACOSX/x/SKILL.md": "", "NAME/.DS_Store": ""})
    file.write_bytes(file.read_bytes().replace(b"NAME", "报销".encode("gbk")))
    assert install_all(installer, file) == ["skill:报销"]
    assert list(contents(home.root / "skills/报销")) == ["SKILL.md"]


def test_a_zips_links_are_followed_only_within_a_skill(installer, home, tmp_path):
    def link(name):
        member = zipfile.ZipInfo(name)
        member.external_attr = 0o120777 << 16
        return member

    members = {"a/SKILL.md": SKILL, link("a/same.md"): "SKILL.md", "b/SKILL.md": SKILL}
    file = zipped(tmp_path / "kit.zip", members | {link("b/out.txt"): str(write(tmp_path / "private.txt", "secret"))})
    assert install_all(installer, file) == ["skill:a"]
    assert contents(home.root / "skills/a") == {"SKILL.md": SKILL.encode(), "same.md": SKILL.encode()}


def test_a_zip_at_a_web_address(installer, tmp_path):
    data = zipped(tmp_path / "a.zip", {"SKILL.md": SKILL}).read_bytes()
    with Loopback(lambda request: Http(200, data) if request.path == "/close.zip" else Http(404)) as server:
        assert install_all(installer, f"{server.origin}/close.zip") == ["skill:close"]
        with pytest.raises(DeskhandError, match="answered 404"):
            install_all(installer, f"{server.origin}/gone.zip")


def test_the_address_of_a_folders_page(installer, tmp_path, monkeypatch):
    committed(make_catalogue(tmp_path / "team/kit"))
    with Loopback(lambda request: Http(404)) as host:
        monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
        monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}.insteadOf")
        monkeypatch.setenv("GIT_CONFIG_VALUE_0", host.origin)
        assert install_all(installer, f"{host.origin}/team/kit/tree/main/skills/close") == ["skill:close"]


def test_bad_sources_are_refused_and_leave_nothing(installer, home, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ARCHIVE_BYTES", 10_000)
    linked = make_skill(tmp_path, "linked")
    (linked / "notes.txt").symlink_to(write(tmp_path / "private.txt", "secret"))
    (tmp_path / "empty").mkdir()
    for source, cause in [
        (zipped(tmp_path / "up.zip", {"SKILL.md": SKILL, "../../x": ""}), "outside its folder"),
        (zipped(tmp_path / "big.zip", {"SKILL.md": SKILL, "x": "0" * 20_000}), "is over"),
        (write(tmp_path / "text.zip", "words"), "not a zip"),
        (linked, "leads outside"),
        (tmp_path / "empty", "nothing to install"),
        (tmp_path / "gone", "does not exist"),
        ((tmp_path / "gone").as_uri(), "Git could not fetch"),
    ]:
        with pytest.raises(DeskhandError, match=cause):
            install_all(installer, source)
    assert not list(home.cache.glob("previews/*"))
    assert not (home.root / "skills").exists()
