"""A skill, as a task remembers it, and how much of a long list of them a prompt holds."""

from collections.abc import Sequence

from deskhand.core.values import AbsolutePath, Text, Value

LIST_BYTES = 6_000
_DESCRIPTION_LENGTHS = (1024, 400, 200, 100, 50)


class SkillCard(Value):
    name: str
    description: Text = ""
    """Empty if the model is not to be told of the skill."""
    folder: AbsolutePath


def listing(cards: Sequence[SkillCard]) -> list[str]:
    """A line for each. Descriptions shrink until all fit; failing that, the last cards are left out."""
    for length in _DESCRIPTION_LENGTHS:
        lines = [f"{card.name}: {_cut(card.description, length)}" for card in cards]
        if sum(len(line.encode()) + 1 for line in lines) <= LIST_BYTES:
            return lines
    lines, room = [], LIST_BYTES
    for card in cards:
        if (room := room - len(card.name.encode()) - 1) < 0:
            break
        lines.append(card.name)
    return lines


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
