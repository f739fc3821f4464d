"""The tool that merges and splits PDFs, and picks their pages."""

from functools import partial
from pathlib import Path

from pydantic import BaseModel, ConfigDict, PositiveInt

from deskhand.core.effects import Propose
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Result
from deskhand.core.tool import tool
from deskhand.documents.editing import pdf
from deskhand.documents.editing.edits import Edited
from deskhand.documents.editing.running import run_checked
from deskhand.tools.context import ToolContext
from deskhand.tools.edit_document import read_whole, reported
from deskhand.tools.saving import refuse_read_only, refuse_unseen
from deskhand.workspace.versions import seen_after


class Pages(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    path: str
    pages: str | None = None


@tool(effects=lambda args: [Propose()], group="documents", keywords="pdf merge split extract pages 合并 拆分 提取 页面")
def edit_pdf(ctx: ToolContext, sources: list[Pages], save_as: str, split_every: PositiveInt | None = None) -> Result:
    """Merge PDFs, or pick or reorder pages ("1-3,7,10-"). split_every N saves files of N pages, named after save_as."""
    target = ctx.folders.resolve(save_as, write=True)
    if target.suffix.lower() != ".pdf":
        raise DeskhandError("save_as must end in .pdf.")
    if not sources or (split_every and len(sources) > 1):
        raise DeskhandError("Give one source to split, or one or more to merge.")
    paths = [ctx.folders.resolve(source.path) for source in sources]
    inputs = [
        pdf.Source(ctx.folders.display(path), read_whole(ctx, path), source.pages)
        for path, source in zip(paths, sources, strict=True)
    ]
    made = run_checked(partial(_make, inputs, target, split_every), only_copies=True)
    files = {ctx.folders.resolve(name, write=True): edited for name, edited in made.items()}
    with ctx.undo.draft(ctx.task) as draft:
        for path, edited in files.items():
            refuse_read_only(ctx, draft, path)
            if path not in paths:
                refuse_unseen(ctx, path)
            draft.write(path, edited.data)
        changes = draft.finish(line for edited in files.values() for line in edited.account)
    text, facts = reported({ctx.folders.display(path): edited for path, edited in files.items()})
    return Result(text=text, changes=changes, facts=(*seen_after(changes, ctx.seen), *facts))


def _make(sources: list[pdf.Source], target: Path, split_every: int | None) -> dict[str, Edited]:
    if split_every is None:
        return {str(target): pdf.combine(sources)}
    parts = pdf.split(sources[0], split_every)
    return {str(target.with_stem(f"{target.stem}-{pages}")): edited for pages, edited in parts.items()}
