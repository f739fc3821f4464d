"""Work that a task hands to child tasks. Only their reports come back."""

from deskhand.core.personas import Persona
from deskhand.core.values import Text, Value


class Assignment(Value):
    task: str
    """The child's id. It is stored before the child is made, so a crash never makes a second one."""
    goal: Text
    read_only: bool
    persona: Persona | None = None
    step: Text | None = None
    """The step of the lead's list that this child carries out."""
    max_steps: int | None = None
    max_cost: float | None = None


class Team(Value):
    assignments: tuple[Assignment, ...]


class Lead(Value):
    """The task that a child works for."""

    task: str
    persona: Persona | None = None
