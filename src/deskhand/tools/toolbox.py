"""Every tool that exists, and which of them a request describes in full.

A rarely needed tool is only named until the model loads it. A call to one that is not loaded still runs.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deskhand.core.effects import Organise
from deskhand.core.errors import DeskhandError
from deskhand.core.messages import ToolSpec
from deskhand.core.results import Result, ToolsLoaded
from deskhand.core.state import TaskState
from deskhand.core.tool import ArgumentError, Tool, tool
from deskhand.tools.context import ToolContext

CATALOGUE_BYTES = 2_500
_LOADED_BY_QUERY = 6


class Toolbox:
    def __init__(self, tools: Iterable[Tool[ToolContext]]) -> None:
        @tool(effects=lambda args: [Organise()])
        async def load_tools(ctx: ToolContext, names: tuple[str, ...] = (), query: str = "") -> Result:
            """Load more tools, by tool or group name, or by a query. Available:"""
            return self._load(names, query)

        self._tools = {each.name: each for each in tools}
        self._deferred = [each for each in self._tools.values() if each.group]
        self._loader = load_tools
        self._always: list[ToolSpec] = []

    def find(self, name: str) -> Tool[ToolContext]:
        if name == self._loader.name:
            return self._loader
        if found := self._tools.get(name):
            return found
        close = difflib.get_close_matches(name, self._tools, n=3, cutoff=0.5)
        hint = f"Did you mean {' or '.join(close)}?" if close else "Use a listed tool, or search with load_tools."
        raise ArgumentError(f"There is no tool named {name}. {hint}")

    def specs(self, state: TaskState) -> list[ToolSpec]:
        """Loaded tools come last, in the order of loading, so that the beginning stays as it was."""
        if not self._always:
            self._always = [each.spec for each in self._tools.values() if not each.group]
            if self._deferred:
                loader = self._loader.spec
                self._always.append(replace(loader, description=f"{loader.description}\n{self._catalogue()}"))
        return [*self._always, *(self._tools[name].spec for name in state.loaded_tools if name in self._tools)]

    def _catalogue(self) -> str:
        """Each group names as many of its tools as the budget allows."""
        groups: defaultdict[str | None, list[str]] = defaultdict(list)
        for each in self._deferred:
            groups[each.group].append(each.name)
        for shown in (50, 20, 10, 5, 2, 0):
            text = "\n".join(
                f"{group}: " + ", ".join([*names[:shown], *([f"+{len(names) - shown}"] if len(names) > shown else [])])
                for group, names in groups.items()
            )
            if len(text.encode()) <= CATALOGUE_BYTES:
                break
        return text[:CATALOGUE_BYTES]

    def _load(self, names: Sequence[str], query: str) -> Result:
        named = [each for each in self._deferred if each.name in names or each.group in names]
        wanted = {each.name: each for each in [*named, *self._search(query)]}
        if not wanted and not (names and self._tools.keys() >= set(names)):
            raise DeskhandError("No tool matches. Give names from the list, or a query in other words.")
        return Result(text=f"Loaded: {', '.join(wanted or names)}", facts=(ToolsLoaded(names=tuple(wanted)),))

    def _search(self, query: str) -> list[Tool[ToolContext]]:
        terms = _terms(query)

        def score(each: Tool[ToolContext]) -> int:
            titled = _terms(f"{each.name} {each.group} {each.keywords}")
            return 3 * len(terms & titled) + len(terms & _terms(each.spec.description))

        ranked = sorted(self._deferred, key=score, reverse=True)[:_LOADED_BY_QUERY] if terms else []
        return [each for each in ranked if 2 * score(each) > score(ranked[0])]


def _terms(text: str) -> set[str]:
    """English words, less a plural's s, and each pair of neighbouring Chinese characters."""
    words = {word.removesuffix("s") for word in re.findall(r"[a-z0-9]{3,}", text.lower())}
    return words | set(re.findall(r"(?=([\u3400-\u9fff]{2}))", text))
