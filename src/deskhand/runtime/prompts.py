"""The words that the runtime says to a model, from Markdown templates."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError

from deskhand.core.errors import DeskhandError
from deskhand.core.state import TaskState


class Prompts:
    def __init__(self, overrides: Path) -> None:
        """A file in `overrides` replaces the built-in template of the same name."""
        self._overrides = overrides
        self._templates = Environment(
            loader=FileSystemLoader([overrides, Path(__file__).with_name("templates")], encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    def system(self, state: TaskState) -> str:
        """Holds nothing that changes within a mode, so that providers' caches keep hitting."""
        return self.render(
            "system", mode=state.setup.mode, persona=state.setup.persona, instructions=state.created.instructions
        )

    def note(self, name: str, /, **values: object) -> str:
        """Marked as the app's own words."""
        return f"<deskhand>\n{self.render(name, **values)}\n</deskhand>"

    def render(self, name: str, /, **values: object) -> str:
        try:
            return self._templates.get_template(f"{name}.md").render(values).strip()
        except (TemplateError, UnicodeDecodeError) as error:
            raise DeskhandError(f"A prompt file in {self._overrides} is broken: {error}") from error
