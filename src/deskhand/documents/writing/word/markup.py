"""A short way to write WordprocessingML."""

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from deskhand.documents.office.markup import Element


def w(name: str, /, *content: Element | str | None, **attributes: object) -> Element:
    """A `w:` element with `w:` attributes. None among the content is skipped."""
    element: Element = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
    for part in content:
        if isinstance(part, str):
            element.text = part
            element.set(qn("xml:space"), "preserve")
        elif part is not None:
            element.append(part)
    return element


def value(element: Element, path: str, attribute: str = "val") -> str:
    """An attribute of the first descendant on a path such as "pPr/spacing", or "" if there is none."""
    found = element.find("/".join(qn(f"w:{step}") for step in path.split("/")))
    return "" if found is None else found.get(qn(f"w:{attribute}"), "")


def twips(points: float) -> int:
    return round(points * 20)


def field_mark(kind: str) -> Element:
    return w("r", w("fldChar", fldCharType=kind))


def field_start(instruction: str) -> list[Element]:
    return [field_mark("begin"), w("r", w("instrText", f" {instruction} ")), field_mark("separate")]


def field(instruction: str, shown: str) -> list[Element]:
    """A field, and what it shows until Word works it out."""
    return [*field_start(instruction), w("r", w("t", shown)), field_mark("end")]
