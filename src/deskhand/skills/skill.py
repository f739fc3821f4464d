"""One skill: a folder in the Agent Skills format."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from deskhand.core.skills import SkillCard
from deskhand.core.values import Text
from deskhand.skills.entry import MAX_DESCRIPTION, Entry, Labels, Origin
from deskhand.skills.front_matter import Line, Words, checked_name, parse, read_text

SKILL_FILE = "SKILL.md"
_LITTER = frozenset({".git", "__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db"})
_TRIGGER = AliasChoices("trigger", "triggers")


class _Metadata(Labels):
    trigger: Words = Field((), validation_alias=_TRIGGER)


class _FrontMatter(BaseModel, defer_build=True):
    name: Line = ""
    description: Line
    trigger: Words = Field((), validation_alias=_TRIGGER)
    by_name_only: bool = Field(False, alias="disable-model-invocation")
    metadata: _Metadata | None = None


class Skill(Entry):
    triggers: tuple[Text, ...]
    by_name_only: bool
    """The model is not told of it."""
    instructions: Text = Field(exclude=True)

    @cached_property
    def card(self) -> SkillCard:
        description = "" if self.by_name_only else self.description
        return SkillCard(name=self.name, description=description, folder=self.path)

    def is_suggested_by(self, message: str) -> bool:
        """An English trigger counts as a whole word or its plural, and a Chinese one anywhere."""
        text = " ".join(message.casefold().split())
        return not self.by_name_only and any(
            word in text and re.search(_whole(word), text) for word in map(str.casefold, self.triggers) if word
        )


def main_file(folder: Path) -> Path:
    """A skill that was written where case does not count may spell it in lower case."""
    lower = folder / SKILL_FILE.lower()
    return lower if not (folder / SKILL_FILE).exists() and lower.exists() else folder / SKILL_FILE


def read_skill(folder: Path, origin: Origin) -> Skill:
    front, instructions = parse(read_text(main_file(folder), folder), _FrontMatter)
    name, labels = checked_name(front.name or folder.name), front.metadata or _Metadata()
    return Skill(
        name=name,
        title=labels.title or name,
        description=front.description[:MAX_DESCRIPTION],
        title_zh=labels.title_zh,
        description_zh=labels.description_zh,
        origin=origin,
        path=folder.resolve(),
        triggers=front.trigger + labels.trigger,
        by_name_only=front.by_name_only,
        instructions=instructions,
    )


def skill_file(name: str, description: str, triggers: Sequence[str], instructions: str) -> str:
    import yaml

    front: dict[str, object] = {"name": checked_name(name), "description": description}
    if triggers:
        front["metadata"] = {"trigger": ", ".join(triggers)}
    return f"---\n{yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=120)}---\n{instructions.strip()}\n"


def is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith("._")


def files_in(folder: Path) -> Iterator[Path]:
    """In order. A link is given as it is, and never entered."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted([*files, *links]) if not is_litter(name))


def _whole(word: str) -> str:
    before = "(?<![a-z0-9])" if word[0].isascii() and word[0].isalnum() else ""
    after = "s?(?![a-z0-9])" if word[-1].isascii() and word[-1].isalnum() else ""
    return before + re.escape(word) + after
