"""Which addresses in a result may be fetched without asking.

A site repeats what it is sent, so a model could have an address of its own making come back as a link. A link that
may carry the model's words is not freed. To err that way costs one ask.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

if TYPE_CHECKING:
    from deskhand.web.addresses import Url

_MAX_FREED = 2000
_SHORTEST_PIECE = 4
_CHARACTER = r"[^\s<>\"`()\[\]|，。；！？、（）【】《》“”]"
_LINK = re.compile(rf"https?://(?:\[[0-9a-fA-F:]+\]|{_CHARACTER})(?:{_CHARACTER}|\({_CHARACTER}{{0,200}}\))*")
_NAMED = re.compile(r"(?<![\w.-])(?:[\w-]+\.)+[\w-]+(?::\d+)?[/?#][^\s&]+")


def freed_by(page: Url, text: str, *, addresses: Sequence[str] = (), texts: Sequence[str] = ()) -> tuple[str, ...]:
    """None for a page on this machine, which may be a file that the model wrote."""
    return () if page.on_this_machine else unechoed(links_in(text), addresses=addresses, texts=texts)


def links_in(text: str) -> list[str]:
    """Each with and without the punctuation that may end its sentence."""
    found = dict.fromkeys(each for link in _LINK.findall(text) for each in (link, link.rstrip(".,;:!?'*")))
    return list(found)[:_MAX_FREED]


def unechoed(links: Iterable[str], *, addresses: Sequence[str] = (), texts: Sequence[str] = ()) -> tuple[str, ...]:
    """The links that repeat nothing of the `addresses` that the model composed, or the `texts` that it sent."""
    written = [_plain(each) for each in (*addresses, *texts)]
    parts = [urlsplit(address) for address in addresses]
    anywhere = [named for each in written[len(addresses) :] for named in _NAMED.findall(each)]
    anywhere += [
        named for part in parts for named in _NAMED.findall(_plain(f"{part.path} {part.query} {part.fragment}"))
    ]
    anywhere += _pieces(value or name for part in parts for name, value in parse_qsl(part.query, True))
    # A site's own pages share their folders' names, and it has been told them already.
    elsewhere = [(part.netloc, piece) for part in parts for piece in _pieces([*part.path.split("/"), part.fragment])]
    # A search for a name rightly finds addresses with that name in them, but not as a parameter.
    parameters = _pieces(texts)

    def echoes(link: str) -> bool:
        plain, host = _plain(link), link.split("/")[2]
        tail = "".join(re.split(r"[?#]", plain, maxsplit=1)[1:])
        return (
            any(plain in each for each in written)
            or any(piece in plain for piece in anywhere)
            or any(piece in plain for known, piece in elsewhere if known != host)
            or any(piece in tail for piece in parameters)
        )

    return tuple(link for link in links if not echoes(link))


def _pieces(texts: Iterable[str]) -> list[str]:
    return [plain for text in texts if len((plain := _plain(text)).encode()) >= _SHORTEST_PIECE]


def _plain(text: str) -> str:
    """Alike however often it was escaped, and whatever its scheme and case."""
    decoded = unquote_plus(unquote(unquote(text))).casefold()
    return re.sub(r"https?://(www\.)?", "", " ".join(decoded.split())).rstrip("/")
