"""Tools for memory. Only `remember` and `forget` can propose a change to the user's own memory files."""

from deskhand.core.effects import Propose, Read
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Outside, Result
from deskhand.core.tokens import shortened
from deskhand.core.tool import Tool, tool
from deskhand.documents.text import decode
from deskhand.memory import entries
from deskhand.memory.files import MemoryFile, MemoryFiles, Scope
from deskhand.memory.past_tasks import PastTask, PastTasks
from deskhand.tools.context import ToolContext
from deskhand.tools.saving import refuse_read_only

_SEARCHED_DAYS = 366
_SHOWN_ENTRIES = 20
_REPLY_TOKENS = 400


def memory_tools(past_tasks: PastTasks) -> list[Tool[ToolContext]]:
    @tool(effects=lambda args: [Propose()], group="memory", keywords="memorise preference note 记住 记忆 偏好")
    async def remember(ctx: ToolContext, text: str, scope: Scope = "user", replaces: str = "") -> Result:
        """Save one short, lasting statement for later tasks, in the user's language. No secret or passing detail.

        scope: profile (who the user is, how they like things done), user (facts for every task) or workspace (facts
        about this folder's work). `replaces`: words from an entry of that scope which this one corrects.
        """
        if scope != "workspace" and past_tasks.is_local_only(ctx.task):
            raise DeskhandError("This project is local only, and any model may read that scope. Use scope workspace.")
        files, entry = _files(ctx), entries.tidied(text)
        file, old = files.find(replaces, scope) if replaces else (files.get(scope).readable(), "")
        changed = entries.added(entries.removed(file.text, old) if old else file.text, entry)
        if changed == file.text:
            return Result(text="That is in memory already.")
        return _proposed(
            ctx, file, changed, f"Remembered ({scope}): {entry}" + (f"\nIn place of: {old}" if old else "")
        )

    @tool(effects=lambda args: [Propose()], group="memory", keywords="remove preference 忘记 忘掉 记忆")
    async def forget(ctx: ToolContext, text: str, scope: Scope | None = None) -> Result:
        """Remove the one entry of memory that contains `text`."""
        file, entry = _files(ctx).find(text, scope)
        return _proposed(ctx, file, entries.removed(file.text, entry), f"Forgot ({file.kind}): {entry}")

    @tool(effects=lambda args: [Read()], group="memory", keywords="past earlier previous recall 历史 以前 上次 之前")
    async def search_history(ctx: ToolContext, query: str) -> Result:
        """Search past tasks and all of memory. Every word must match: give 1 to 3 keywords, spaced in Chinese."""
        if not (words := query.casefold().split()):
            raise DeskhandError("The query is empty. Give one to three keywords.")
        noted = [
            f"Memory ({file.path.stem if file.kind == 'log' else file.kind}): {entry[: entries.MAX_ENTRY_LENGTH]}"
            for file in _files(ctx).all(days=_SEARCHED_DAYS)
            for entry in reversed(entries.entries_of(file.text))
            if all(word in entry.casefold() for word in words)
        ]
        more = [f"[{len(noted) - _SHOWN_ENTRIES} more entries match.]"] if len(noted) > _SHOWN_ENTRIES else []
        tasks = past_tasks.find(query, ctx.task)
        text = "\n\n".join(filter(None, [*map(_described, tasks), "\n".join([*noted[:_SHOWN_ENTRIES], *more])]))
        return Result(
            text=text or "Nothing matches. Try fewer or other words.",
            facts=(Outside(),) if any(task.read_outside for task in tasks) else (),
        )

    return [remember, forget, search_history]


def _files(ctx: ToolContext) -> MemoryFiles:
    return MemoryFiles(ctx.folders.state, ctx.folders.workspace)


def _proposed(ctx: ToolContext, file: MemoryFile, text: str, told: str) -> Result:
    with ctx.undo.draft(ctx.task) as draft:
        refuse_read_only(ctx, draft, file.path)
        old = decode(draft.read(file.path) if draft.node(file.path) else b"")
        if old.text != file.text:
            raise DeskhandError("The memory file has just changed. Try again.")
        draft.write(file.path, old.encode(text))
        changes = draft.finish()
    assert changes is not None
    return Result(text=told, changes=changes.model_copy(update={"personal": file.personal}))


def _described(task: PastTask) -> str:
    summary = task.summary
    lines = [
        f'Task {summary.id}, "{summary.title}", {summary.status} on {summary.updated:%Y-%m-%d}',
        f"Workspace: {summary.setup.folders[0].path}",
        f"Match: {task.excerpt}",
    ]
    return "\n".join([*lines, *([f"Last reply: {shortened(task.reply, _REPLY_TOKENS)}"] if task.reply else [])])
