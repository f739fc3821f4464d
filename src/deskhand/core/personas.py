"""An expert, as a task remembers it. A persona can take tools away, and never adds a right."""

from fnmatch import fnmatchcase

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Text, Value


class Persona(Value):
    name: str
    title: Text
    instructions: Text = ""
    tools: tuple[str, ...] | None = None
    """Names or groups of tools, with `*` for any text. None means all."""
    skills: tuple[str, ...] | None = None
    """None means all."""
    connectors: tuple[str, ...] | None = None
    """As `tools`, for those of other systems. None leaves them to `tools`."""

    def allows(self, *names: str, connected: bool = False) -> bool:
        """Whether it has the tool that goes by any of these names."""
        return _matches(self.connectors if connected and self.connectors is not None else self.tools, *names)

    def has_skill(self, name: str) -> bool:
        return _matches(self.skills, name)

    def check_skill(self, name: str) -> None:
        if not self.has_skill(name):
            own = ", ".join(self.skills or ()) or "none"
            raise DeskhandError(f"{self.title} does not have the skill {name}. Its skills: {own}. Coworker has all.")


def _matches(patterns: tuple[str, ...] | None, *names: str) -> bool:
    return patterns is None or any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
