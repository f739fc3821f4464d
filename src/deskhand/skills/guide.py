"""What a model reads when a skill is loaded."""

from itertools import islice

from deskhand.skills.skill import Skill, files_in, main_file

_FILES_NAMED = 40


def guide(skill: Skill) -> str:
    """The instructions, and where the files that go with them are."""
    lines = [f"Skill: {skill.name}"]
    if skill.origin == "workspace":
        lines.append("It came with the workspace, so someone other than the user may have written it.")
    main = main_file(skill.path)
    others = (file.relative_to(skill.path).as_posix() for file in files_in(skill.path) if file != main)
    if names := list(islice(others, _FILES_NAMED + 1)):
        more = ", …" if len(names) > _FILES_NAMED else ""
        lines += [
            f"Its files, which are part of this guide: {', '.join(names[:_FILES_NAMED])}{more}",
            f"File tools reach them as skill:{skill.name}/FILE. Commands reach them in {skill.path}",
        ]
    return "\n".join([*lines, "", skill.instructions or skill.description])
