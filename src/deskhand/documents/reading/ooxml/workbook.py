"""Excel workbooks: each sheet's cells, then whatever else is on it."""

from collections.abc import Iterator

from deskhand.documents.office import markup
from deskhand.documents.office.addresses import column_letters
from deskhand.documents.office.markup import Element, find, find_all
from deskhand.documents.office.parts import Part
from deskhand.documents.reading import notation, sheets
from deskhand.documents.reading.ooxml import drawings
from deskhand.documents.reading.ooxml.cells import Grid, Values, rich_text


def read(main: Part) -> Iterator[str]:
    values = Values(main)
    people = {person.get("id"): person.get("displayName") for person in find_all(main.xml_of("person"), "person")}
    for entry in find_all(main.root, "sheets/sheet"):
        yield sheets.title(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
        if sheet := main.follow(entry):
            grid = Grid(sheet, values)
            yield from sheets.rows(grid.rows())
            yield from _layout(grid.root, sheet)
            yield from _comments(sheet, people)
            yield from drawings.on_sheet(sheet)
            yield from _margins(grid.root)
    names = [each for each in find_all(main.root, "definedNames/*") if each.get("hidden") not in ("1", "true")]
    defined = [f"{each.get('name')} = {each.text}" for each in names if not each.get("name", "").startswith("_xl")]
    yield from sheets.listed("Names", defined)


def _layout(root: Element | None, sheet: Part) -> Iterator[str]:
    yield from sheets.listed("Merged", [each.get("ref", "") for each in find_all(root, "mergeCells/mergeCell")])
    hidden = [
        ":".join(column_letters(max(markup.integer(each.get(end)) - 1, 0)) for end in ("min", "max"))
        for each in find_all(root, "cols/col")
        if each.get("hidden") in ("1", "true")
    ]
    yield from sheets.listed("Hidden columns", hidden)
    tables = [each.root for each in sheet.related("table") if each.root is not None]
    yield from sheets.listed("Tables", [f"{each.get('displayName')} {each.get('ref')}" for each in tables])
    pivots = (find(each.root, "location") for each in sheet.related("pivotTable"))
    yield from sheets.listed("Pivot tables", [markup.attribute(each, "ref") or "" for each in pivots])
    for link in find_all(root, "hyperlinks/hyperlink"):
        yield from notation.aside(f"Link at {link.get('ref')}", [sheet.url(link) or ""])
    for rule in find_all(root, "dataValidations/dataValidation"):
        if rule.get("type") == "list":
            yield from notation.aside(f"Choices for {rule.get('sqref')}", [markup.text(find(rule, "formula1"))])
    yield from dict.fromkeys(drawings.embedded(each, sheet) for each in find_all(root, "//oleObject"))


def _comments(sheet: Part, people: dict[str | None, str | None]) -> Iterator[str]:
    threads = find_all(sheet.xml_of("threadedComment"), "threadedComment")
    for each in threads:
        author, lines = people.get(each.get("personId")), [markup.text(find(each, "text"))]
        kind = "Reply" if each.get("parentId") else "Comment"
        yield from notation.comment(author, lines, on=each.get("ref", ""), kind=kind)
    threaded = {each.get("ref") for each in threads}  # Each of those has a stand-in note, for older programs.
    notes = sheet.xml_of("comments")
    authors = {str(index): each.text for index, each in enumerate(find_all(notes, "authors/author"))}
    for note in find_all(notes, "commentList/comment"):
        if note.get("ref") not in threaded:
            text = notation.one_line([rich_text(find(note, "text"))])
            yield from notation.comment(authors.get(note.get("authorId", "")), [text], on=note.get("ref", ""))


def _margins(root: Element | None) -> Iterator[str]:
    for each in find_all(root, "headerFooter/*"):
        yield from sheets.printed("Header" if markup.name_of(each).endswith("Header") else "Footer", markup.text(each))
