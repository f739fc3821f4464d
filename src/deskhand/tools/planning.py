"""The step list, and the tools that put something to the user."""

from deskhand.core.asks import FolderRequest, Plan, Question
from deskhand.core.effects import Organise
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Result, Todo, Todos
from deskhand.core.tool import tool
from deskhand.tools.context import ToolContext
from deskhand.workspace.folders import open_folder


@tool(effects=lambda args: [Organise()])
async def todo_write(ctx: ToolContext, todos: tuple[Todo, ...]) -> Result:
    """Replace the step list that the user sees."""
    text = f"{sum(todo.status == 'done' for todo in todos)} of {len(todos)} steps done."
    if sum(todo.status == "in_progress" for todo in todos) > 1:
        text += " Keep only one step in progress."
    return Result(text=text, facts=(Todos(todos=todos),))


@tool(effects=lambda args: [Organise()])
async def ask_user(ctx: ToolContext, question: str, options: tuple[str, ...] = ()) -> Question:
    """Ask the user a question and wait for the answer."""
    if not question.strip():
        raise DeskhandError("The question is empty.")
    return Question(summary=question, options=options)


@tool(effects=lambda args: [Organise()], lead_only=True)
async def propose_plan(ctx: ToolContext, plan: str) -> Plan:
    """Put a plan (Markdown) to the user. If accepted, you may change files."""
    if not plan.strip():
        raise DeskhandError("The plan is empty.")
    return Plan(summary=f"Plan: {plan.strip().splitlines()[0].lstrip('# ')[:120]}", plan=plan)


@tool(effects=lambda args: [Organise()], lead_only=True)
def request_directory(ctx: ToolContext, path: str, reason: str, writable: bool = False) -> FolderRequest | Result:
    """Ask the user to open another folder to you."""
    folders = ctx.folders
    wanted = open_folder(path, writable=writable, state=folders.hidden[0], base=folders.workspace)
    try:
        folders.resolve(str(wanted.path), write=writable)
    except DeskhandError:
        verb = "Read and change" if writable else "Read"
        return FolderRequest(summary=f"{verb} files in {wanted.path}", folder=wanted, reason=reason)
    return Result(text=f"{wanted.path} is already open to you.")
