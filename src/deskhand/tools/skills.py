"""Load a skill's know-how."""

from deskhand.core.effects import Read
from deskhand.core.results import Result, SkillLoaded
from deskhand.core.tool import Tool, tool
from deskhand.skills.guide import guide
from deskhand.skills.library import Library
from deskhand.tools.context import ToolContext


def load_skill_tool(library: Library) -> Tool[ToolContext]:
    @tool(effects=lambda args: [Read()])
    def load_skill(ctx: ToolContext, name: str) -> Result:
        """Get a skill's instructions."""
        skill = library.skills(ctx.folders.workspace).get(name.removeprefix("skill:").strip("/"))
        if ctx.persona:
            ctx.persona.check_skill(skill.name)
        return Result(text=guide(skill), facts=(SkillLoaded(name=skill.name, folder=skill.path),))

    return load_skill
