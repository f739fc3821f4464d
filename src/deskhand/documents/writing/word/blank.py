"""The empty document that text is poured into: ours, or the user's template with its content taken out."""

import io
from collections import Counter

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part, XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from deskhand.documents.office.elements import children, descendants, ensure, remove
from deskhand.documents.office.markup import Element, name_of
from deskhand.documents.writing import design
from deskhand.documents.writing.templates import STALE_PROPERTIES, as_plain_file, describe, drop_links
from deskhand.documents.writing.tree import Document
from deskhand.documents.writing.word.markup import field, twips, value, w
from deskhand.documents.writing.word.styles import Styles, default_styles

# All else that the main part refers to belongs to the old text: its images, charts, comments and links.
_DESIGN_PARTS = {"styles", "numbering", "settings", "theme", "fontTable", "footnotes", "endnotes", "customXml"}
_UNWANTED_SETTINGS = ("trackRevisions", "documentProtection", "writeProtection", "mailMerge", "docVars")
_AFTER_UPDATE_FIELDS = {
    *("hdrShapeDefaults", "footnotePr", "endnotePr", "compat", "rsids", "mathPr", "attachedSchema", "themeFontLang"),
    *("clrSchemeMapping", "doNotIncludeSubdocsInStats", "doNotAutoCompressPictures", "forceUpgrade", "captions"),
    *("readModeInkLockDown", "smartTagType", "schemaLibrary", "shapeDefaults", "doNotEmbedSmartTags"),
    *("decimalSymbol", "listSeparator", "docId", "defaultImageDpi", "chartTrackingRefBased", "uiCompat97To2003"),
}


class Blank:
    def __init__(self, document: Document, template: bytes | None) -> None:
        self.file = docx.Document(None if template is None else io.BytesIO(as_plain_file(template, "docx")))
        self.body: Element = self.file.element.body
        self._settings: Element = self.file.settings.element
        if template is None:
            self._apply_default_design(document)
        table_styles = Counter(value(table, "tblPr/tblStyle") for table in descendants(self.body, "tbl"))
        table_style = max(filter(None, table_styles), key=table_styles.__getitem__, default="")
        self.styles = Styles(self.file.styles.element, document.language, table_style)
        self._empty()
        self.numbering = self._part("numbering", CONTENT_TYPE.WML_NUMBERING)[1]
        section = self.file.sections[0]
        margins = [section.left_margin, section.right_margin, section.top_margin, section.bottom_margin]
        left, right, top, bottom = (design.MARGIN if margin is None else abs(margin.pt) for margin in margins)
        self.width = (section.page_width.pt if section.page_width else document.page[0]) - left - right
        self.height = (section.page_height.pt if section.page_height else document.page[1]) - top - bottom
        self.width /= int(value(self.body, "sectPr/cols", "num") or 1)
        if not descendants(self.body, "headerReference", "footerReference"):
            self._number_pages()
        drop_links(self.file.part.package.rels, *STALE_PROPERTIES)
        describe(self.file.core_properties, document)

    def footnotes(self) -> tuple[Part, Element]:
        part, notes = self._part("footnotes", CONTENT_TYPE.WML_FOOTNOTES)
        if not len(notes):
            for number, kind in enumerate(("separator", "continuationSeparator"), -1):
                line = w("p", w("pPr", w("spacing", after=0, line=240, lineRule="auto")), w("r", w(kind)))
                notes.append(w("footnote", line, type=kind, id=number))
            listed = self._setting("footnotePr", _AFTER_UPDATE_FIELDS - {"hdrShapeDefaults"})
            listed.extend([w("footnote", id=-1), w("footnote", id=0)])
        return part, notes

    def update_fields_on_opening(self) -> None:
        self._setting("updateFields", _AFTER_UPDATE_FIELDS).set(qn("w:val"), "true")

    def save(self) -> bytes:
        self.body.extend(children(self.body, "sectPr"))
        self.file.save(output := io.BytesIO())
        return output.getvalue()

    def _setting(self, name: str, later: set[str]) -> Element:
        ours = (name_of(setting) for setting in self._settings if setting.prefix == self._settings.prefix)
        return ensure(self._settings, name, after=set(ours) - later)

    def _apply_default_design(self, document: Document) -> None:
        self.file.styles.element[:] = list(default_styles(document.language))
        self._part("numbering", CONTENT_TYPE.WML_NUMBERING)[1].clear()
        drop_links(self.file.part.rels, "customXml")
        word = "http://schemas.microsoft.com/office/word"
        self._settings[:] = [
            w("defaultTabStop", val=420),
            w("characterSpacingControl", val="compressPunctuation"),
            w("compat", w("compatSetting", name="compatibilityMode", uri=word, val=15)),
        ]
        width, height = map(twips, document.page)
        side = twips(design.MARGIN)
        self.body[:] = [
            w(
                "sectPr",
                w("pgSz", w=width, h=height, orient="landscape" if width > height else "portrait"),
                w("pgMar", top=side, right=side, bottom=side, left=side, header=680, footer=680, gutter=0),
            )
        ]

    def _empty(self) -> None:
        """Keep the last section's page set-up, with the headers and footers that it inherits."""
        sections = [*children(self.body, "p", "pPr", "sectPr"), *children(self.body, "sectPr")]
        last = sections[-1] if sections else w("sectPr")
        references = {
            (reference.tag, reference.get(qn("w:type"))): reference
            for section in sections
            for reference in (*children(section, "headerReference"), *children(section, "footerReference"))
        }
        for reference in references.values():
            last.insert(0, reference)
        remove(*children(last, "sectPrChange"), *children(last, "printerSettings"))
        self.body[:] = [last]
        used = set(self.file.element.xpath("//@r:id"))
        for key, link in list(self.file.part.rels.items()):
            if key not in used and link.reltype.rpartition("/")[2] not in _DESIGN_PARTS:
                del self.file.part.rels[key]
        for kind in ("footnotes", "endnotes"):
            if any(link.reltype.endswith(f"/{kind}") for link in self.file.part.rels.values()):
                part, notes = self._part(kind, "")
                remove(*(note for note in notes if note.get(qn("w:type"), "normal") == "normal"))
                part.rels.clear()
        for name in _UNWANTED_SETTINGS:
            remove(*children(self._settings, name))

    def _part(self, kind: str, content_type: str) -> tuple[Part, Element]:
        """A part as XML that can be changed. python-docx holds some as bytes, and cannot make others."""
        main, relationship = self.file.part, f"{RELATIONSHIP_TYPE.STYLES.rpartition('/')[0]}/{kind}"
        key, old = next(((k, r.target_part) for k, r in main.rels.items() if r.reltype == relationship), (None, None))
        if isinstance(old, XmlPart):
            return old, old.element
        if old is None:
            part = XmlPart(
                PackURI(f"/word/{kind}.xml"), content_type, parse_xml(f"<w:{kind} {nsdecls('w', 'r')}/>"), main.package
            )
        else:
            part = XmlPart(old.partname, old.content_type, parse_xml(old.blob), main.package)
            del main.rels[key]
        main.relate_to(part, relationship)
        return part, part.element

    def _number_pages(self) -> None:
        footer = self.file.sections[0].footer
        footer.is_linked_to_previous = False
        layout = w("pPr", w("pStyle", val=self.styles["Footer"]), w("jc", val="right"))
        footer.part.element[:] = [w("p", layout, *field("PAGE", "1"))]
