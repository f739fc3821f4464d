"""The tool that edits Word documents and slides, and the way in which any Office file's edit becomes a proposal."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from deskhand.core.effects import Propose
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Checked, Result
from deskhand.core.tool import tool
from deskhand.documents.editing.edits import Edit, Edited
from deskhand.documents.editing.running import run_checked
from deskhand.tools.context import ToolContext
from deskhand.tools.saving import save
from deskhand.workspace.versions import version_of

_MAX_BYTES = 256 << 20


@tool(effects=lambda args: [Propose()], keywords="word docx pptx slides redline comment 修订 批注 合同")
def edit_document(
    ctx: ToolContext, path: str, edits: list[Edit], track_changes: bool | None = None, save_as: str | None = None
) -> Result:
    """Edit a docx or pptx, keeping its formatting. All edits apply, or none.
    `find` quotes its plain text, and must be unique unless `occurrence` is set. insert_before/after add paragraphs,
    styled as the one that `like` quotes if given. insert_rows go below find's row.
    Comments and track_changes are for docx."""
    return revise(ctx, path, save_as, partial(_edit, edits, track_changes))


def revise(
    ctx: ToolContext, path: str, save_as: str | None, edit: Callable[[bytes], Edited], *, is_new: bool = False
) -> Result:
    """Propose the edited file, in place or as a copy. A new file is edited from no bytes."""
    source = ctx.folders.resolve(path, write=not save_as)
    target = ctx.folders.resolve(save_as, write=True) if save_as else source
    if target.suffix.lower() != source.suffix.lower():
        raise DeskhandError(f"An edit keeps the file's format, so save_as must end in {source.suffix}.")
    name, version = ctx.folders.display(target), version_of(source)
    before = b"" if is_new else read_whole(ctx, source)
    try:
        edited = run_checked(partial(_one_file, name, edit, before), before or None)[name]
    except DeskhandError as error:
        raise DeskhandError(f"Nothing was changed in {ctx.folders.display(source)}. {error}") from error
    text, facts = reported({name: edited})
    based_on = version if target == source else None
    return save(ctx, target, edited.data, text, notes=edited.account, facts=facts, based_on=based_on)


def reported(files: Mapping[str, Edited]) -> tuple[str, list[Checked]]:
    """What the model is told, and what the user is shown."""
    lines = []
    for name, edited in files.items():
        lines += [f"Saved {name}.", *edited.account, *(f"Problem: {problem}" for problem in edited.problems)]
    facts = [Checked(path=name, checked=edited.checked, problems=edited.problems) for name, edited in files.items()]
    return "\n".join(lines), facts


def read_whole(ctx: ToolContext, path: Path) -> bytes:
    name = ctx.folders.display(path)
    if not path.is_file():
        raise DeskhandError(f"There is no file {name}. Check the name with list_files.")
    if path.stat().st_size > _MAX_BYTES:
        raise DeskhandError(f"{name} is over {_MAX_BYTES >> 20} MB, too large to edit. Ask for a smaller copy.")
    if not (data := path.read_bytes()):
        raise DeskhandError(f"{name} is empty. Ask for another copy.")
    return data


def _one_file(name: str, edit: Callable[[bytes], Edited], data: bytes) -> dict[str, Edited]:
    return {name: edit(data)}


def _edit(edits: list[Edit], track_changes: bool | None, data: bytes) -> Edited:
    from deskhand.documents.editing import document

    return document.edit_document(data, edits, track_changes)
