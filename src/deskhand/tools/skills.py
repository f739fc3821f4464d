"""Load a skill's know-how, or keep a way of working as a new skill."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, Field

from deskhand.core.effects import Commit, Organise, Read
from deskhand.core.errors import DeskhandError
from deskhand.core.results import Result, SkillLoaded
from deskhand.core.tool import Tool, tool
from deskhand.skills.entry import MAX_DESCRIPTION
from deskhand.skills.guide import guide
from deskhand.skills.installer import Installer
from deskhand.skills.library import Library
from deskhand.skills.skill import SKILL_FILE, skill_file
from deskhand.skills.sources import inner_path
from deskhand.tools.context import ToolContext


class SkillFile(BaseModel, extra="forbid"):
    path: str
    content: str


def load_skill_tool(library: Library) -> Tool[ToolContext]:
    @tool(effects=lambda args: [Read()])
    def load_skill(ctx: ToolContext, name: str) -> Result:
        """Get a skill's instructions."""
        skill = library.skills(ctx.folders.workspace).get(name.removeprefix("skill:").strip("/"))
        if ctx.persona:
            ctx.persona.check_skill(skill.name)
        return Result(text=guide(skill), facts=(SkillLoaded(name=skill.name, folder=skill.path),))

    return load_skill


def save_skill_tool(installer: Installer) -> Tool[ToolContext]:
    @tool(
        effects=lambda args: [Organise()],
        group="skills",
        keywords="create new reusable workflow procedure 技能 保存 沉淀 流程",
        lead_only=True,
    )
    async def save_skill(
        ctx: ToolContext,
        name: str,
        description: Annotated[str, Field(pattern=r"\S", max_length=MAX_DESCRIPTION)],
        instructions: Annotated[str, Field(pattern=r"\S")],
        triggers: tuple[str, ...] = (),
        files: tuple[SkillFile, ...] = (),
    ) -> Result:
        """Keep a way of working as a skill for later tasks, when the user asks. They approve the whole text.
        name is like monthly-close. description says in a line what it does and when to use it.
        instructions is Markdown: inputs, the steps and tools that worked, the user's corrections, the result's shape
        and a last check. Write it for the next occasion, without this one's figures, dates or secrets.
        triggers are phrases that should suggest it. files are text, such as scripts/run.py."""
        texts = {SKILL_FILE: skill_file(name, description, triggers, instructions)}
        for file in files:
            path = "/".join(inner_path(file.path))
            if path.casefold() in map(str.casefold, texts):
                raise DeskhandError(f"{path} is given twice, or is made from instructions. Leave it out of files.")
            texts[path] = file.content
        offer = await asyncio.to_thread(installer.preview_files, name, texts)
        try:
            [item] = offer.items
            replacing = ", in place of the one of that name" if item.replaces else ""
            await ctx.require(
                Commit(
                    what=f"Saves the skill {item.name} for later tasks{replacing}",
                    content="\n\n".join(f"{path}\n{text.rstrip()}" for path, text in texts.items()),
                )
            )
            await asyncio.to_thread(installer.install, offer.id, [item.id])
        finally:
            installer.discard(offer.id)
        return Result(text=f"Saved. The user can start it with /{item.name}, and remove it on the Skills screen.")

    return save_skill
