import pytest

from deskhand.app import open_store
from deskhand.core.errors import DeskhandError
from deskhand.settings.home import Home
from deskhand.vault.secrets import Vault


@pytest.fixture
def vault(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text('CRM_TOKEN="from-the-file"\nREGION=from-the-file-too\nPLAIN=oddly-named-secret\n')
    monkeypatch.setenv("REGION", "europe-west")
    monkeypatch.setenv("SHORT_API_KEY", "x")
    store, key = open_store(Home(tmp_path))
    yield Vault(tmp_path, store.secrets, key)
    store.close()


def test_references_come_from_the_environment_and_then_the_env_file(vault):
    assert vault.expand("${CRM_TOKEN} in ${REGION} for $5") == "from-the-file in europe-west for $5"
    with pytest.raises(DeskhandError, match=r"\$\{NOPE\} is not set.*\.env"):
        vault.expand("${NOPE}")


def test_a_saved_secret_wins_until_it_is_forgotten(vault):
    vault.save("CRM_TOKEN", "saved-in-the-store")
    assert (vault.get("CRM_TOKEN"), vault.redact("saved-in-the-store")) == ("saved-in-the-store", "[secret]")
    vault.save("CRM_TOKEN", None)
    assert vault.get("CRM_TOKEN") == "from-the-file"


def test_secrets_are_redacted_and_ordinary_values_are_not(vault, tmp_path):
    vault.secret("${PLAIN}")
    key = (tmp_path / "key").read_text().strip()
    assert (
        vault.redact(f"from-the-file oddly-named-secret {key} europe-west x")
        == "[secret] [secret] [secret] europe-west x"
    )


def test_an_env_file_as_powershell_writes_it_is_named(vault, tmp_path):
    (tmp_path / ".env").write_text("CRM_TOKEN=abc", encoding="utf-16")
    with pytest.raises(DeskhandError, match=r"\.env is not UTF-8"):
        vault.refresh()
