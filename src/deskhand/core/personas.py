"""An expert, as a task remembers it. A persona can take tools away, and never adds a right."""

from fnmatch import fnmatchcase

from deskhand.core.values import Text, Value


class Persona(Value):
    name: str
    title: Text
    instructions: Text = ""
    tools: tuple[str, ...] | None = None
    """Names or groups of tools, with `*` for any text. None means all."""
    skills: tuple[str, ...] | None = None
    """None means all."""

    def allows(self, *names: str) -> bool:
        """Whether it has the tool that goes by any of these names."""
        return self.tools is None or any(fnmatchcase(name, pattern) for name in names for pattern in self.tools)
