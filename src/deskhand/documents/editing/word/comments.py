"""Anchor comments to text."""

from lxml import etree

from deskhand.core.errors import DeskhandError
from deskhand.documents.editing.edits import quoted
from deskhand.documents.editing.word.markup import get, new_run, put, run_text, runs
from deskhand.documents.editing.word.revisions import AUTHOR, Reviser
from deskhand.documents.office.elements import add, ancestors, descendants, make, parent_of, qualified
from deskhand.documents.office.markup import Element, name_of
from deskhand.documents.office.package import Package

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"


def add_comment(package: Package, first: Element, last: Element, text: str, reviser: Reviser) -> None:
    """Comment on everything from one run to another."""
    if name_of(first.getroottree().getroot()) in ("hdr", "ftr"):
        raise DeskhandError("Word allows no comments in headers and footers. Comment on text in the body.")
    own, *holders = ancestors(first, "p")
    if holders:
        text = f"{quoted(''.join(map(run_text, runs(own))))}\n{text}"
    comment = put(reviser.signed(first, "comment"), initials=AUTHOR[0])
    for line in text.splitlines():
        add(comment, "p").append(new_run(comment, line))
    comment[0].insert(0, label := make(first, "r"))
    add(label, "annotationRef")
    _comments(package).append(comment)

    start, end, reference = (
        put(make(first, name), id=get(comment, "id") or "")
        for name in ("commentRangeStart", "commentRangeEnd", "commentReference")
    )
    run = make(first, "r")
    run.append(reference)
    if holders:
        _beside_text_box(holders[-1]).append(run)
    else:
        _outermost(first, reviser).addprevious(start)
        _outermost(last, reviser).addnext(end)
        end.addnext(run)


def _beside_text_box(holder: Element) -> Element:
    """Word shows no comment inside a text box, and one in the paragraph that holds a box can hang LibreOffice."""
    nearby = (*holder.itersiblings("{*}p"), *holder.itersiblings("{*}p", preceding=True))
    return next((paragraph for paragraph in nearby if not descendants(paragraph, "txbxContent")), holder)


def _outermost(run: Element, reviser: Reviser) -> Element:
    """A range is kept out of links and content controls."""
    element = reviser.alone(run)
    while name_of(parent_of(element)) != "p":
        element = parent_of(element)
    return element


def _comments(package: Package) -> Element:
    if links := package.links(package.main, "comments"):
        return package.xml(links[0].part)
    tag = qualified(package.xml(package.main), "comments")
    root = etree.Element(tag, nsmap={"w": etree.QName(tag).namespace or ""})
    return package.xml(package.attach("comments", "comments.xml", _CONTENT_TYPE, root).part)
