"""Hand parts of a job to child tasks."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from deskhand.core.effects import Organise
from deskhand.core.errors import DeskhandError
from deskhand.core.ids import new_id
from deskhand.core.personas import Persona
from deskhand.core.teams import Assignment, Team
from deskhand.core.tool import Tool, tool
from deskhand.tools.context import ToolContext

MAX_CHILDREN = 8


class Part(BaseModel, extra="forbid"):
    goal: Annotated[str, Field(pattern=r"\S")]
    read_only: bool = True
    persona: str | None = None
    step: PositiveInt | None = None
    max_steps: PositiveInt | None = None
    max_cost: PositiveFloat | None = None


def delegate_tool(find_persona: Callable[[str], Persona]) -> Tool[ToolContext]:
    @tool(
        effects=lambda args: [Organise()],
        group="team",
        keywords="subagent parallel explore expert helper 委派 分工 团队 专家 并行",
        lead_only=True,
    )
    def delegate(ctx: ToolContext, tasks: Annotated[list[Part], Field(min_length=1, max_length=MAX_CHILDREN)]) -> Team:
        """Run child tasks in parallel, and get back only their reports: to explore many files, or split a job.
        A child sees nothing but its goal and the folders, so say everything there; give writers different files.
        It can change files only with read_only=false. persona: code, data-analyst, legal-reviewer, ops or the user's.
        step is the number of its step in your todo list, which is then marked for you."""
        if beyond := [part.step for part in tasks if part.step and part.step > len(ctx.todos)]:
            raise DeskhandError(
                f"Your list has no step {beyond[0]}. Write it with todo_write first, or leave step out."
            )
        return Team(
            assignments=tuple(
                Assignment(
                    task=new_id("t"),
                    persona=find_persona(part.persona) if part.persona else None,
                    step=ctx.todos[part.step - 1].content if part.step else None,
                    **part.model_dump(exclude={"persona", "step"}),
                )
                for part in tasks
            )
        )

    return delegate
