"""The tool that makes a Word document, a deck, a PDF or a web page from Markdown."""

from functools import partial
from pathlib import Path

from deskhand.core.effects import Propose
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Checked, Result
from deskhand.core.tool import tool
from deskhand.documents.stoppable import run_stoppable
from deskhand.documents.writing import create
from deskhand.tools.context import ToolContext
from deskhand.tools.saving import refuse_unseen, save
from deskhand.workspace.folders import Folders

_MAX_BYTES = 256 << 20
_MAX_PROBLEMS = 20


@tool(effects=lambda args: [Propose()], keywords="word docx pptx slides deck pdf html report 文档 报告 幻灯片")
def create_document(ctx: ToolContext, path: str, markdown: str, template: str | None = None) -> Result:
    r"""Create a finished .docx, .pptx, .pdf or .html from Markdown. Start with `# Title`. Takes tables, [^1] footnotes,
    ![caption](local image), and [TOC] or \pagebreak on a line.
    Slides: each `##` starts one; keep it brief; end with `Notes: …` for speaker notes.
    A chart (column, bar, line, area, pie or scatter), native in slides:
    ```chart
    type: column
    title: Sales
    Quarter,2024,2025
    Q1,10,12
    ```
    template: a docx or pptx whose design, not text, is used."""
    target = ctx.folders.resolve(path, write=True)
    name = ctx.folders.display(target)
    refuse_unseen(ctx, target)
    design = _read(ctx.folders, target.parent, template) if template else None
    load = partial(_read, ctx.folders, target.parent)
    written = run_stoppable(partial(create, name, markdown, load, design), ctx.stopping)
    problems = written.problems[:_MAX_PROBLEMS]
    if len(written.problems) > _MAX_PROBLEMS:
        problems += (f"There are {len(written.problems) - _MAX_PROBLEMS:,} more problems.",)
    length = "" if written.slides is None else f" ({written.slides} slide{'s' * (written.slides != 1)})"
    text = "\n".join([f"Saved {name}{length}.", *(f"Problem: {problem}" for problem in problems)])
    return save(ctx, target, written.data, text, facts=[Checked(path=name, checked=written.checked, problems=problems)])


def _read(folders: Folders, beside: Path, named: str) -> bytes:
    """A path is relative to the workspace, as in any tool, or else to the document, as in any Markdown."""
    try:
        path = folders.resolve(named)
    except DeskhandError:
        if not named.startswith(".."):
            raise
        path = None
    if path is None or not path.exists():
        path = folders.resolve(str(beside / named))
    if not path.is_file():
        raise DeskhandError(f"There is no file {named}. Check the name with list_files.")
    if path.stat().st_size > _MAX_BYTES:
        raise DeskhandError(f"{named} is over {_MAX_BYTES >> 20} MB. Use a smaller copy.")
    return path.read_bytes()
