import stat

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends.fail import Keyring as NoKeyring

from deskhand.app import open_store, restore_key
from deskhand.core import events as e
from deskhand.core.errors import DeskhandError
from deskhand.settings.home import Home
from deskhand.store.audit import AuditEntry
from deskhand.store.database import Database, StoreError
from deskhand.store.store import migrations


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "state")


@pytest.fixture
def store(home):
    store, _ = open_store(home)
    yield store
    store.close()


def test_nothing_is_readable_on_disk_and_only_the_user_reads_the_key(home, store):
    store.log.append("t", [e.Notice(text="a confidential remark")])
    assert store.database.value("PRAGMA journal_mode") == "wal"
    assert not any(b"confidential" in path.read_bytes() for path in home.root.glob("deskhand.db*"))
    assert stat.S_IMODE((home.root / "key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "is missing"), ("0" * 64, "does not open"), ("oops", "is not a key")]
)
def test_a_missing_or_wrong_key_never_yields_a_fresh_store(home, content, cause):
    store, key = open_store(home)
    store.log.append("t", [e.Notice(text="kept")])
    store.close()
    (home.root / "key").unlink()
    if content:
        (home.root / "key").write_text(content)
    with pytest.raises(DeskhandError, match=f"{cause}.*deskhand key restore"):
        open_store(home)
    with pytest.raises(DeskhandError, match="does not open"):
        restore_key(home, "1" * 64)
    restore_key(home, key)
    assert open_store(home)[0].log.read("t")[0].text == "kept"


class MemoryKeyring(KeyringBackend):
    priority = 1
    held = None

    def get_password(self, service, username):
        return self.held

    def set_password(self, service, username, password):
        self.held = password


@pytest.mark.parametrize(
    ("backend", "portable", "in_file"),
    [(MemoryKeyring, False, False), (MemoryKeyring, True, True), (NoKeyring, False, True)],
)
def test_the_key_goes_to_the_keychain_where_there_is_one(tmp_path, monkeypatch, backend, portable, in_file):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend())
    home = Home(tmp_path, portable)
    assert open_store(home)[1] == open_store(home)[1]
    assert (tmp_path / "key").exists() == in_file


def test_each_migration_follows_a_backup_and_a_failed_one_changes_nothing(home):
    store, key = open_store(home)
    database, now = store.database, len(migrations())
    store.log.append("t", [e.Notice(text="kept")])
    with pytest.raises(StoreError):
        database.migrate([*migrations(), "CREATE TABLE extra (a)", "DELETE FROM events; NOT SQL"])
    assert (database.value("PRAGMA user_version"), len(store.log.read("t"))) == (now + 1, 1)
    backup = Database(home.root / f"deskhand.db.before-{now + 1:03}", key)
    assert (backup.value("PRAGMA user_version"), backup.value("SELECT count(*) FROM events")) == (now, 1)
    with pytest.raises(StoreError, match="newer Deskhand"):
        open_store(home)


def test_a_full_disk_is_one_line_and_loses_nothing(store):
    store.log.append("t", [e.Notice(text="kept")])
    store.database.execute(f"PRAGMA max_page_count = {store.database.value('PRAGMA page_count')}")
    with pytest.raises(StoreError, match="disk is full"):
        store.log.append("t", [e.Notice(text="small"), e.Notice(text="x" * 100_000)])
    store.database.execute("PRAGMA max_page_count = 100000")
    store.log.append("t", [e.Notice(text="later")])
    assert [event.text for event in store.log.read("t")] == ["kept", "later"]


@pytest.mark.parametrize(
    ("tampering", "entry"),
    [
        ("UPDATE audit SET body = replace(body, 'call', 'undo') WHERE number = 2", 2),
        ("UPDATE audit SET task = 'other' WHERE number = 2", 2),
        ("UPDATE audit SET body = NULL WHERE number = 2", 2),
        ("DELETE FROM audit WHERE number = 1", 1),
        ("DELETE FROM audit WHERE number = 3", 3),
    ],
)
def test_a_tampered_audit_trail_is_found_out(store, tampering, entry):
    for _ in range(3):
        store.audit.record(AuditEntry(at=None, task="t", action="call"))
    assert store.audit.verify()[0] == 3
    store.database.execute(tampering)
    with pytest.raises(DeskhandError, match=f"broken at entry {entry}"):
        store.audit.verify()
