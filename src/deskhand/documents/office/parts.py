"""The parts of an Office file, and the relationships by which one names another."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from deskhand.documents.office import markup
from deskhand.documents.office.archive import Archive
from deskhand.documents.office.markup import Element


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

    def has_relationship(self, key: str) -> bool:
        return key in self._relationships

    def lost(self) -> list[str]:
        """The parts that it refers to and the file lacks."""
        inner = (each for each in self._relationships.values() if not (each.external or each.target.startswith("#")))
        return [target_name(self.name, each.target) for each in inner if not self._part(each)]

    def _named_by(self, element: Element | None, key: str) -> _Relationship | None:
        for qualified, found in element.items() if element is not None else ():
            if qualified.endswith(f"relationships}}{key}"):
                return self._relationships.get(found)
        return None

    def _part(self, relationship: _Relationship) -> "Part | None":
        name = target_name(self.name, relationship.target)
        found = next((each for each in (name, unquote(name)) if each in self.archive), None)
        return Part(self.archive, found) if found and not relationship.external else None

    @cached_property
    def _relationships(self) -> dict[str, _Relationship]:
        return {
            each.get("Id", ""): _Relationship(
                each.get("Type", "").rpartition("/")[2], each.get("Target", ""), each.get("TargetMode") == "External"
            )
            for each in markup.find_all(self.archive.xml(links_part(self.name)), "Relationship")
        }


def links_part(source: str) -> str:
    """The part that lists another's relationships."""
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def target_name(source: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")


def chosen(alternatives: Element) -> list[Element]:
    """The content of an AlternateContent element, which says one thing twice: for new programs, then for old."""
    return next((list(branch) for branch in alternatives if len(branch)), [])
