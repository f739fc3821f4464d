"""One persona's file. It can take tools away and ask for a narrower mode, and never the reverse."""

from pathlib import Path

from pydantic import BaseModel

from deskhand.core.modes import Mode
from deskhand.core.personas import Persona
from deskhand.skills.entry import MAX_DESCRIPTION, Entry, Labels, Origin
from deskhand.skills.front_matter import Line, Words, checked_name, parse, read_text, spelled

DEFAULT_EXPERT = "coworker"
# Every prompt speaks of these, and none of them changes anything.
_ALWAYS = ("load_skill", "todo_write", "ask_user", "propose_plan", "request_directory")


class _FrontMatter(BaseModel, defer_build=True):
    name: Line = ""
    title: Line = ""
    description: Line = ""
    tools: Words | None = None
    skills: Words | None = None
    connectors: Words | None = None
    model: Line | None = None
    mode: Mode | None = None
    metadata: Labels | None = None


class Expert(Entry):
    persona: Persona
    model: str | None
    mode: Mode | None

    def mode_within(self, users: Mode) -> Mode:
        """Its own default mode, unless that is the wider one. Custom mode would switch the user's allow rules on."""
        order = list(Mode)
        narrower = self.mode is not Mode.CUSTOM and order.index(self.mode or users) < order.index(users)
        return self.mode if self.mode and narrower else users


def read_expert(file: Path, origin: Origin) -> Expert:
    """It is named after its file. A `name` in the front matter serves as the title if there is none."""
    within = file.resolve().parent if origin == "user" else file.parent
    front, instructions = parse(read_text(file, within), _FrontMatter)
    name, labels = checked_name(file.stem), front.metadata or Labels()
    title = front.title or labels.title or front.name or name
    return Expert(
        name=name,
        title=title,
        description=front.description[:MAX_DESCRIPTION],
        title_zh=labels.title_zh,
        description_zh=labels.description_zh,
        origin=origin,
        path=file,
        persona=Persona(
            name=name,
            title=title,
            instructions=instructions,
            tools=None if front.tools is None else tuple(dict.fromkeys([*front.tools, *_ALWAYS])),
            skills=front.skills and tuple(map(spelled, front.skills)),
            connectors=front.connectors,
        ),
        model=front.model,
        mode=front.mode,
    )
