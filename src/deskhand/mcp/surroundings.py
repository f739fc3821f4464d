"""What a connection needs from the app."""

from collections.abc import Callable
from dataclasses import dataclass

from deskhand.mcp.registry import Registry
from deskhand.settings.home import Home
from deskhand.settings.schema import Settings
from deskhand.vault.secrets import Vault


@dataclass(frozen=True)
class Surroundings:
    home: Home
    settings: Callable[[], Settings]
    vault: Vault
    registry: Registry
