"""Find and make XML elements by local name.

A name is always taken to be in the namespace of the element at hand, so the same code serves the transitional
and the strict form of Office Open XML, under whatever prefixes a file uses.
"""

from collections.abc import Collection, Iterator

from lxml import etree

from deskhand.documents.office.markup import Element, name_of


def qualified(like: Element, name: str) -> str:
    return f"{str(like.tag).rpartition('}')[0]}}}{name}"


def child(parent: Element, *path: str) -> Element | None:
    return parent.find("/".join(qualified(parent, name) for name in path))


def children(parent: Element, *path: str) -> list[Element]:
    return parent.findall("/".join(qualified(parent, name) for name in path))


def descendants(parent: Element, *names: str) -> list[Element]:
    return list(parent.iterdescendants(*(qualified(parent, name) for name in names)))


def ancestors(element: Element, *names: str) -> Iterator[Element]:
    return element.iterancestors(*(qualified(element, name) for name in names))


def parent_of(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def make(like: Element, name: str, /, **attributes: str) -> Element:
    return like.makeelement(qualified(like, name), attributes)


def add(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, qualified(parent, name), attributes)


def ensure(parent: Element, name: str, after: Collection[str] = ()) -> Element:
    """The child of that name. If it is missing it is made, behind the children that the schema puts before it."""
    found = child(parent, name)
    if found is None:
        found = make(parent, name)
        parent.insert(max((i + 1 for i, other in enumerate(parent) if name_of(other) in after), default=0), found)
    return found


def remove(*elements: Element | None) -> None:
    for element in elements:
        if element is not None:
            parent_of(element).remove(element)


def keep_spaces(element: Element) -> None:
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
