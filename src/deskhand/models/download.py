"""Fetches the built-in model from Hugging Face. It goes on where an interrupted download stopped, and the file
gets its name only once it is whole and matches the publisher's checksum.

The hub's own client cannot be cancelled, and its fast path goes round our proxy and certificate settings.
"""

import asyncio
import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import httpx2
from filelock import FileLock, Timeout

from deskhand.core.errors import ConflictError, DeskhandError, explain
from deskhand.models.builtin import BuiltInModel
from deskhand.net.http import async_client, explain_connection
from deskhand.settings.models import NetworkSettings

Progress = Callable[[int, int], None]
"""Takes the bytes that are here, and the total."""

_MIRROR_HINT = "HF_ENDPOINT can name a mirror."


async def download(model: BuiltInModel, hub: str, network: NetworkSettings, progress: Progress) -> None:
    url = httpx2.URL(f"{hub.rstrip('/')}/{model.repository}/resolve/main/{model.path.name}")
    part = model.path.with_suffix(".part")
    try:
        part.parent.mkdir(exist_ok=True)
        with FileLock(model.path.with_suffix(".lock"), timeout=0):
            if not model.downloaded:
                async with async_client(network) as http:
                    checksum = await _fetch(http, url, part, progress)
                await asyncio.to_thread(_verify, part, checksum)
                part.replace(model.path)
    except Timeout:
        raise ConflictError("The built-in model is already being downloaded. Wait for that to finish.") from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol) as error:
        raise DeskhandError(f"{explain_connection(error, url.host)} {_MIRROR_HINT}") from None
    except httpx2.RequestError:
        raise DeskhandError("The download broke off. Start it again, and it goes on from there.") from None
    except OSError as error:
        raise DeskhandError(f"The model could not be saved in {part.parent}. {explain(error)}") from None


async def _fetch(http: httpx2.AsyncClient, url: httpx2.URL, part: Path, progress: Progress) -> str | None:
    """Gives the SHA-256 that the hub states for the file."""
    with part.open("ab") as file:
        # Asking for the last byte again keeps the range valid when the part is already whole.
        done = max(file.tell() - 1, 0)
        headers = {"range": f"bytes={done}-", "accept-encoding": "identity"}
        async with http.stream("GET", url, headers=headers, follow_redirects=True) as response:
            if not response.is_success:
                raise DeskhandError(f"{url.host} answered {response.status_code} for the model's file. {_MIRROR_HINT}")
            done = done if response.status_code == 206 else 0
            file.truncate(done)
            total = done + int(response.headers.get("content-length", 0))
            if total - done > shutil.disk_usage(part.parent).free:
                raise DeskhandError(f"The model needs {(total - done) / 1e9:.1f} GB in {part.parent}. Free some space.")
            async for piece in response.aiter_bytes():
                done += file.write(piece)
                progress(done, max(done, total))
    stated = " ".join(each.headers.get("x-linked-etag", "") for each in (*response.history, response))
    return found[0] if (found := re.search("[0-9a-f]{64}", stated)) else None


def _verify(part: Path, checksum: str | None) -> None:
    with part.open("rb") as file:
        is_model = file.read(4) == b"GGUF"
        file.seek(0)
        sound = is_model and checksum in (None, hashlib.file_digest(file, "sha256").hexdigest())
    if not sound:
        part.unlink()
        raise DeskhandError("The download is not the file that was published, so it was discarded. Try again.")
