"""The empty deck that slides are added to: ours, or the user's template with its slides taken out."""

import io
from functools import cache
from importlib.resources import files

import jinja2
import pptx
from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.util import Pt

from deskhand.documents.charts import PALETTE
from deskhand.documents.office.elements import child, children, ensure, remove
from deskhand.documents.writing import design
from deskhand.documents.writing.templates import STALE_PROPERTIES, as_plain_file, drop_links
from deskhand.documents.writing.tree import Language

_OFFICE_TABLE_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"


def blank_deck(template: bytes | None, language: Language) -> Presentation:
    deck = (
        _default_deck(language) if template is None else pptx.Presentation(io.BytesIO(as_plain_file(template, "pptx")))
    )
    root = deck.element
    # Sections, custom shows and the outline view's settings all list the old slides.
    remove(*children(root, "sldIdLst", "sldId"), child(root, "custShowLst"), child(root, "modifyVerifier"))
    remove(*(sections.getparent() for sections in root.findall(".//{*}sectionLst")))
    drop_links(deck.part.rels, "slide", "printerSettings", "commentAuthors", "authors", "changesInfo")
    for view in _related(deck, RELATIONSHIP_TYPE.VIEW_PROPS):
        view.blob = f"<p:viewPr {nsdecls('p')}/>".encode()
        drop_links(view.rels, "slide")
    drop_links(deck.part.package._rels, *STALE_PROPERTIES)
    return deck


def table_style(deck: Presentation) -> str:
    """The id of the style that PowerPoint would give a new table in this deck."""
    parts = _related(deck, RELATIONSHIP_TYPE.TABLE_STYLES)
    return next((str(parse_xml(part.blob).get("def")) for part in parts), _OFFICE_TABLE_STYLE)


def save(deck: Presentation) -> bytes:
    # python-pptx makes a master for notes and does not list it, though the format requires that.
    for key, link in deck.part.rels.items():
        if link.reltype == RELATIONSHIP_TYPE.NOTES_MASTER:
            ensure(ensure(deck.element, "notesMasterIdLst", after=["sldMasterIdLst"]), "notesMasterId").set(
                qn("r:id"), key
            )
    deck.save(output := io.BytesIO())
    return output.getvalue()


def _related(deck: Presentation, relationship: str) -> list[Part]:
    return [link.target_part for link in deck.part.rels.values() if link.reltype == relationship]


def _default_deck(language: Language) -> Presentation:
    """python-pptx's own deck, with every part that has a look replaced."""
    deck = pptx.Presentation()
    deck.slide_width, deck.slide_height = Pt(960), Pt(540)
    children(deck.element, "sldSz")[0].attrib.pop("type")
    master, *layouts, tables, colours, fonts = parse_xml(_design(language))
    for spare in list(deck.slide_layouts)[len(layouts) :]:
        deck.slide_layouts.remove(spare)
    for old, new in zip(deck.slide_layouts, layouts, strict=True):
        old.element.clear()
        old.element.attrib.update(new.attrib)
        old.element.extend(new)
    master.replace(children(master, "sldLayoutIdLst")[0], children(deck.slide_master.element, "sldLayoutIdLst")[0])
    deck.slide_master.element[:] = list(master)
    deck.part.part_related_by(RELATIONSHIP_TYPE.TABLE_STYLES).blob = etree.tostring(tables, encoding="UTF-8")
    part = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = parse_xml(part.blob)
    theme.set("name", "Deskhand")
    theme[0][:2] = [colours, fonts]
    remove(child(theme, "objectDefaults"))  # They give every new shape a gradient and a shadow.
    part.blob = etree.tostring(theme, encoding="UTF-8")
    return deck


@cache
def _design(language: Language) -> str:
    colours = design.COLOURS
    scheme = {"dk1": colours["ink"], "lt1": "FFFFFF", "dk2": colours["deep"], "lt2": colours["tint"]}
    scheme |= {f"accent{n}": colour[1:] for n, colour in enumerate(PALETTE[:6], 1)}
    scheme |= {"hlink": colours["accent"], "folHlink": colours["muted"]}
    source = jinja2.Template(files(__package__).joinpath("theme.xml.jinja").read_text("utf-8"))
    fonts = {"font_name": design.BODY_FONT, "east_asian_font": design.EAST_ASIAN_FONTS[language]}
    return str(source.render(fonts, scheme=scheme, rule=colours["rule"])).strip()
