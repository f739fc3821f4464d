"""The addresses that a person's words name. None holds anything of the model's, so each may be fetched unasked."""

import re

_REST = "[!#-;=?-~]"
_URL = re.compile(rf"https?://{_REST}+")
# Chinese after an address may be the rest of it, or the rest of the sentence. Both readings count.
_WIDE_URL = re.compile(rf"https?://(?:{_REST}|\w)+")
# Few endings count, because many are those of files too: notes.md, photos.zip.
_HOST = r"www(?:\.[\w-]+){2,}|(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|cn)|(?:localhost|127\.0\.0\.1):\d+"
_WITHOUT_SCHEME = re.compile(rf"(?<![\w.@/=-])(?:{_HOST})(?![\w@-]|[.:]\w)(?:/{_REST}*)?", re.ASCII)


def urls_in(text: str) -> set[str]:
    bare = [f"{scheme}://{rest}" for rest in _WITHOUT_SCHEME.findall(text) for scheme in ("http", "https")]
    found = [*_URL.findall(text), *_WIDE_URL.findall(text), *bare]
    urls = {each for url in found for each in (url, url.rstrip(".,;:!?)]'"))}
    origins = {origin for url in urls if (origin := url.rstrip("/")).count("/") == 2}
    return urls | origins | {f"{origin}/" for origin in origins}
