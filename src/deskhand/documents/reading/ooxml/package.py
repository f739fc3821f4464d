"""The parts of an Office file, and the relationships by which one names another."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from deskhand.documents.reading import markup, notation
from deskhand.documents.reading.archive import Archive
from deskhand.documents.reading.markup import Element


class _Relationship(NamedTuple):
    kind: str
    target: str
    external: bool


@dataclass(frozen=True)
class Part:
    archive: Archive
    name: str = ""
    """Empty for the package itself."""

    @cached_property
    def root(self) -> Element | None:
        return self.archive.xml(self.name)

    def related(self, kind: str) -> list["Part"]:
        found = (self._part(each) for each in self._relationships.values() if each.kind == kind)
        return [part for part in found if part]

    def first(self, kind: str) -> "Part | None":
        return next(iter(self.related(kind)), None)

    def xml_of(self, kind: str) -> Element | None:
        part = self.first(kind)
        return part.root if part else None

    def follow(self, element: Element | None, key: str = "id") -> "Part | None":
        relationship = self._named_by(element, key)
        return self._part(relationship) if relationship else None

    def by_id(self, key: str) -> "Part | None":
        return self._part(self._relationships[key]) if key in self._relationships else None

    def url(self, element: Element | None) -> str | None:
        relationship = self._named_by(element, "id")
        return relationship.target if relationship and relationship.external else None

    def _named_by(self, element: Element | None, key: str) -> _Relationship | None:
        for qualified, found in element.items() if element is not None else ():
            if qualified.endswith(f"relationships}}{key}"):
                return self._relationships.get(found)
        return None

    def _part(self, relationship: _Relationship) -> "Part | None":
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), relationship.target))
        found = next((each for each in (name, unquote(name)) if each in self.archive), None)
        return Part(self.archive, found) if found and not relationship.external else None

    @cached_property
    def _relationships(self) -> dict[str, _Relationship]:
        folder, file = posixpath.split(self.name)
        return {
            each.get("Id", ""): _Relationship(
                each.get("Type", "").rpartition("/")[2], each.get("Target", ""), each.get("TargetMode") == "External"
            )
            for each in markup.find_all(self.archive.xml(f"{folder}/_rels/{file}.rels"), "Relationship")
        }


def properties(package: Part) -> list[str]:
    core = package.xml_of("core-properties")
    labels = {"title": "title", "subject": "subject", "creator": "author", "keywords": "keywords"}
    return notation.properties({label: markup.text(markup.find(core, tag)) for tag, label in labels.items()})


def chosen(alternatives: Element) -> list[Element]:
    """The content of an AlternateContent element, which says one thing twice: for new programs, then for old."""
    return next((list(branch) for branch in alternatives if len(branch)), [])
