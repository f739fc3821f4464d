"""Tools that use a real browser. Opening a page is a fetch; doing anything on it is a send to its site."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from deskhand.core.effects import Effect, Organise, Send
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Outside, Result
from deskhand.core.tool import Tool, tool
from deskhand.tools.context import ToolContext
from deskhand.tools.saving import save
from deskhand.tools.web import parsed
from deskhand.web.browser.steps import Step
from deskhand.web.web import Web

if TYPE_CHECKING:
    from deskhand.web.browser.visit import Sight, Visit

_KEYWORDS = "website site form login 浏览器 网站 表单"


def _opening(url: str, load_from: Sequence[str]) -> list[Effect]:
    told = f"Let {url} load from this host, and so send it anything that is on the page"
    lent = [Send(destination=parsed(host).host, content=told, idempotent=True) for host in load_from]
    return [parsed(url).fetch(), *lent]


def browser_tools(web: Web) -> list[Tool[ToolContext]]:
    @tool(effects=lambda args: _opening(args.url, args.load_from), group="browser", keywords=_KEYWORDS)
    async def browser_open(ctx: ToolContext, url: str, load_from: tuple[str, ...] = ()) -> Result:
        """Open a URL in a real browser, and read the page with a [ref] on each control.

        For pages that need scripts, a form or a sign-in; web_fetch is quicker. To follow a link, open its exact URL.
        Never type a password: the user signs in beforehand, with `deskhand web sign-in URL`.
        A page on localhost reaches only the public hosts in `load_from`, which asks the user.
        """
        address, hosts = parsed(url), [parsed(host).host for host in load_from]
        composed = not ctx.is_given(address.text)
        return await _seen(ctx, web, lambda visit: visit.open(address, ctx.require, composed=composed, load_from=hosts))

    @tool(effects=lambda args: [Organise()], group="browser", keywords=_KEYWORDS)
    async def browser_read(ctx: ToolContext) -> Result:
        """Read the open page again, as it is now."""
        return await _seen(ctx, web, lambda visit: visit.look())

    @tool(
        effects=lambda args: [Organise()], group="browser", keywords=f"{_KEYWORDS} click type download 点击 填写 下载"
    )
    async def browser_act(
        ctx: ToolContext, steps: Annotated[list[Step], Field(min_length=1, max_length=50)], confirm: bool = False
    ) -> Result:
        """Act on the open page, and read the result. Put a whole form in one call, its submit button last.

        `ref` is from the latest reading, such as e12. `text`: for type, the field's new content; for select, an
        option's label; for press, a key such as Enter. Click a checkbox to switch it.
        `confirm` accepts an "Are you sure?". Downloads are saved in the workspace.
        """
        return await _seen(ctx, web, lambda visit: visit.act(steps, ctx.require, confirm=confirm))

    @tool(effects=lambda args: [Organise()], group="browser", keywords=f"{_KEYWORDS} picture 截图")
    async def browser_screenshot(ctx: ToolContext, save_as: str = "") -> Result:
        """See the open page as a picture. `save_as` also saves it, as a .jpg file."""
        target = ctx.folders.resolve(save_as, write=True) if save_as else None
        if target and target.suffix.lower() not in (".jpg", ".jpeg"):
            raise DeskhandError("A screenshot is saved as JPEG. End the name with .jpg.")
        async with web.browser.visit(ctx.task) as visit:
            picture = await visit.screenshot()
        result = Result(text="The page is in the picture.", facts=(Outside(),))
        if target:
            data, told = base64.b64decode(picture.base64), f"Saved {ctx.folders.display(target)}."
            result = await asyncio.to_thread(save, ctx, target, data, told, facts=result.facts)
        return result.model_copy(update={"pictures": (picture,)})

    return [browser_open, browser_read, browser_act, browser_screenshot]


async def _seen(ctx: ToolContext, web: Web, use: Callable[[Visit], Awaitable[Sight]]) -> Result:
    try:
        async with web.browser.visit(ctx.task) as visit:
            sight = await use(visit)
    except DeskhandError as error:
        # It may quote the site.
        return Result(text=str(error), failed=True, facts=(Outside(),))
    result = Result(text=sight.text, failed=sight.failed, facts=(Outside(urls=sight.urls),))
    return await asyncio.to_thread(_with_downloads, ctx, result, sight) if sight.downloads else result


def _with_downloads(ctx: ToolContext, result: Result, sight: Sight) -> Result:
    """A download replaces nothing."""
    folder = ctx.folders.workspace if ctx.folders.granted[0].writable else ctx.folders.scratch
    told = []
    with ctx.undo.draft(ctx.task) as draft:
        for download in sight.downloads:
            name = Path(download.name)
            paths = (folder / (f"{name.stem} ({n}){name.suffix}" if n > 1 else name) for n in count(1))
            path = next(path for path in paths if draft.node(path) is None)
            draft.write(path, download.file)
            told.append(f"Downloaded {ctx.folders.display(path)}.")
        changes = draft.finish(["Downloaded in the browser"])
    return result.model_copy(update={"text": "\n".join([*told, result.text]).strip(), "changes": changes})
