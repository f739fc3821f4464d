"""Fits the memory files into a number of tokens. A short file stays whole, and the long ones share what is left."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.tokens import pieces, tokens_in
from deskhand.memory.files import MemoryFile

LOGGED_DAYS = 2
"""How many daily logs a task is told."""


@dataclass(frozen=True)
class Excerpt:
    file: MemoryFile
    text: str
    left_out: int
    """Lines: the last of instructions, and the first, which are the oldest, of anything else."""


def fitted(files: Sequence[MemoryFile], tokens: int) -> list[Excerpt]:
    """Of the files that say anything, in their order."""
    files = [file for file in files if file.text.strip()]
    excerpts = {}
    for taken, file in enumerate(sorted(files, key=lambda file: tokens_in(file.text))):
        excerpts[file] = _excerpt(file, tokens // (len(files) - taken))
        tokens -= tokens_in(excerpts[file].text)
    return [excerpts[file] for file in files]


def _excerpt(file: MemoryFile, tokens: int) -> Excerpt:
    lines = file.text.strip().splitlines()
    if tokens_in(whole := "\n".join(lines)) <= tokens:
        return Excerpt(file, whole, 0)
    step = 1 if file.instructs else -1
    kept, room = [], tokens
    for line in lines[::step]:
        if (room := room - tokens_in(line) - 1) < 0:
            break
        kept.append(line)
    text = "\n".join(kept[::step]) if kept or not tokens else pieces(lines[::step][0], tokens)[0] + "…"
    return Excerpt(file, text, len(lines) - len(kept))
