"""Brings a folder, a zip or a git repository to where it can be looked through. Nothing in it is run."""

import os
import re
import shutil
import stat
import subprocess
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

from deskhand.core.errors import DeskhandError
from deskhand.settings.models import NetworkSettings
from deskhand.skills.skill import SKILL_FILE

MAX_ARCHIVE_BYTES = 200 * 2**20
MAX_ARCHIVE_FILES = 20_000
_GIT_SECONDS = 120
_ARCHIVES = (".zip", ".skill")
_GIT_ADDRESS = re.compile(r"(?:https?|ssh|git|file)://\S|\w[\w.-]*@[\w.-]+:")
_FOLDER_PAGE = re.compile(r"(https?://[^/]+/[^/]+/.+?)(?:/-)?/(?:tree|blob)/([^/]+)(?:/(.*))?")
_UTF8_NAME = 0x800
_TOO_LARGE = f"The archive is over {MAX_ARCHIVE_BYTES >> 20} MB or {MAX_ARCHIVE_FILES:,} files. Pack only the skill."


def fetch(source: str, into: Path, network: NetworkSettings) -> Path:
    """The folder that holds what `source` names, or a persona's file. `into` is an empty folder to work in."""
    if not _GIT_ADDRESS.match(source):
        return _local(Path(source).expanduser().resolve(), into)
    try:
        name = Path(unquote(urlsplit(source).path))
    except ValueError:
        raise DeskhandError(f"{source} is not a valid address.") from None
    if source.startswith("http") and name.suffix.lower() in _ARCHIVES:
        return _unzip(_download(source, into / name.name, network), into)
    if not (page := _FOLDER_PAGE.fullmatch(source.partition("?")[0])):
        return _clone(source, None, into)
    root = _clone(page[1], page[2], into)
    inner = (root / unquote(page[3] or "")).resolve()
    if not (inner.is_relative_to(root.resolve()) and inner.exists()):
        raise DeskhandError(f"The repository has no {page[3]}. Check the address.")
    return inner.parent if inner.name == SKILL_FILE else inner


def inner_path(text: str) -> tuple[str, ...]:
    """The parts of a path that stays inside a folder on every system."""
    path = PureWindowsPath(text)
    if path.anchor or ".." in path.parts or not path.parts:
        raise DeskhandError(f"{text} lies outside its folder. A path in a skill is like scripts/run.py.")
    return path.parts


def _local(path: Path, into: Path) -> Path:
    if not path.exists():
        raise DeskhandError(f"{path} does not exist. Give a folder, a zip file or a git address.")
    if path.name == SKILL_FILE:
        return path.parent
    return path if path.is_dir() or path.suffix.lower() == ".md" else _unzip(path, into)


def _unzip(file: Path, into: Path) -> Path:
    root = into / "unpacked" / file.stem
    root.mkdir(parents=True)
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARCHIVE_FILES or sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
                raise DeskhandError(_TOO_LARGE)
            # Links are made last, when every folder is a real one, so that nothing is written through a link.
            for link in {path for member in members if (path := _extract(archive, member, root))}:
                destination = link.read_text(encoding="utf-8")
                link.unlink()
                link.symlink_to(destination)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise DeskhandError(f"{file.name} is not a zip file, or is damaged or encrypted. Unpack it first.") from None
    return root


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, root: Path) -> Path | None:
    """Returns the file if it stands for a link."""
    name, mode = _name_of(member), member.external_attr >> 16
    if name.endswith(("/", "\\")):
        return None
    target = root.joinpath(*inner_path(name))
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, target.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    target.chmod(0o755 if mode & stat.S_IXUSR else 0o644)
    return target if stat.S_ISLNK(mode) else None


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Windows in Chinese writes GBK."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    for encoding in ("utf-8", "gb18030"):
        try:
            return member.filename.encode("cp437").decode(encoding)
        except UnicodeError:
            continue
    return member.filename


def _download(url: str, file: Path, network: NetworkSettings) -> Path:
    import httpx2

    from deskhand.net.http import blocking_client, explain_connection

    try:
        with blocking_client(network) as client, client.stream("GET", url, follow_redirects=True) as reply:
            if not reply.is_success:
                raise DeskhandError(f"{reply.url.host} answered {reply.status_code}. Check the address.")
            with file.open("wb") as saved:
                for chunk in reply.iter_bytes():
                    if saved.tell() + len(chunk) > MAX_ARCHIVE_BYTES:
                        raise DeskhandError(_TOO_LARGE)
                    saved.write(chunk)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise DeskhandError(explain_connection(error, urlsplit(url).hostname or url)) from None
    return file


def _clone(url: str, branch: str | None, into: Path) -> Path:
    """With the user's own git, so that their proxy and credentials apply."""
    name = re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1].strip(".")
    root = into / (name or "repository")
    options = ["--quiet", "--depth=1", "--template=", *([f"--branch={branch}"] if branch else [])]
    try:
        done = subprocess.run(
            ["git", "clone", *options, "--", url, root],
            env=os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_GIT_SECONDS,
        )
    except FileNotFoundError:
        raise DeskhandError("Git is not installed. Download the repository as a zip file, and give that.") from None
    except subprocess.TimeoutExpired:
        raise DeskhandError(f"Git took over {_GIT_SECONDS} seconds. Clone it yourself, and give the folder.") from None
    if done.returncode:
        cause = next((line for line in done.stderr.splitlines() if line.startswith("fatal: ")), "it failed")
        raise DeskhandError(f"Git could not fetch it: {cause.removeprefix('fatal: ').rstrip('.')}. Check the address.")
    return root
