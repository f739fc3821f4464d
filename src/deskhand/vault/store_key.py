"""The key of the encrypted store: in the system keychain if there is one, else in a file that only the user reads."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.settings.whole_files import write_whole

_SERVICE = "deskhand"


@dataclass(frozen=True)
class StoreKey:
    folder: Path
    use_keychain: bool

    @property
    def file(self) -> Path:
        return self.folder / "key"

    def load(self, *, create: bool) -> str:
        """`create` must be false once a store exists: a new key would only hide that the old one is gone."""
        if self.file.exists():
            return parse_key(self.file.read_text(encoding="utf-8", errors="replace"), source=str(self.file))
        if key := self._from_keychain():
            return key
        if not create:
            where = f"the system keychain or {self.file}" if self.use_keychain else self.file
            raise DeskhandError(
                f"The key to your tasks is missing from {where}. Put the recovery key back with `deskhand key restore`."
            )
        self.save(key := secrets.token_hex(32))
        return key

    def save(self, key: str) -> None:
        if self._into_keychain(key):
            self.file.unlink(missing_ok=True)
            return
        write_whole(self.file, f"{key}\n".encode())

    def _from_keychain(self) -> str | None:
        if not self.use_keychain:
            return None
        import keyring.errors

        try:
            return keyring.get_password(_SERVICE, str(self.folder))
        except keyring.errors.KeyringError:
            return None

    def _into_keychain(self, key: str) -> bool:
        if not self.use_keychain:
            return False
        import keyring.errors

        try:
            keyring.set_password(_SERVICE, str(self.folder), key)
        except keyring.errors.KeyringError:
            return False
        return self._from_keychain() == key


def spell_key(key: str) -> str:
    """In groups, for copying by hand."""
    return "-".join(re.findall(".{8}", key))


def parse_key(text: str, source: str = "That") -> str:
    key = re.sub(r"[\s-]", "", text).lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise DeskhandError(
            f"{source} is not a key, which has 64 hex digits. `deskhand key restore` takes the recovery key."
        )
    return key
