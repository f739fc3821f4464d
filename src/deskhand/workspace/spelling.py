"""How people and models spell a path, and when two spellings are one. Pure, so Windows' rules are tested anywhere."""

import ntpath
import re
import unicodedata
from pathlib import PureWindowsPath

from deskhand.core.errors import DeskhandError

_SHELL_DRIVE = re.compile(r"^/(?:cygdrive/|mnt/)?([a-z])(?::?/|:?$)", re.IGNORECASE)
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')


def folded(text: str) -> str:
    """The same for any two names that a case-insensitive file system takes for one."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).casefold()


def windows_path(text: str) -> str:
    """One spelling for either slash, either case of the drive letter, and the styles of Git Bash, Cygwin and WSL."""
    slashed = re.sub(r"^//\?/UNC/", "//", text.replace("\\", "/"), flags=re.IGNORECASE)
    slashed = _SHELL_DRIVE.sub(r"\1:/", re.sub(r"^//\?/(?=[A-Za-z]:)", "", slashed))
    if slashed.startswith(("//./", "//?/")):
        raise DeskhandError(f"{text} names a device, not a file.")
    path = PureWindowsPath(ntpath.normpath(slashed))
    if path.drive and not path.root:
        raise DeskhandError(f"{text} has no slash after its drive. Give the whole path.")
    for name in path.parts[bool(path.anchor) :]:
        if _DEVICE.fullmatch(name):
            raise DeskhandError(f"Windows reserves the name {name} for a device. Choose another name.")
        if _FORBIDDEN.search(name) or (name != ".." and name.endswith((".", " "))):
            raise DeskhandError(
                f'Windows does not allow the name "{name}". Leave out < > : " | ? * and a dot or space at the end.'
            )
    return re.sub(r"^[a-z]:", lambda drive: drive[0].upper(), str(path))


def printable(text: str) -> str:
    """Bytes of a name that are not UTF-8, as old archives leave them, become %XX so that a model can repeat them."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", text)


def from_printable(text: str) -> str:
    return re.sub("%([89A-F][0-9A-F])", lambda byte: chr(0xDC00 + int(byte[1], 16)), text)
