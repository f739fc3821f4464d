"""Reopen a document that we wrote or edited, and say what its reader would stumble on.

Only the bytes are judged, never the writer's account of them. With `before`, faults that the document
already had are not held against the change.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from deskhand.documents.fonts import fonts_for

__all__ = ["Report", "check"]

_PLACEHOLDER = re.compile(
    r"""
      \{\{[^{}\n]{1,60}\}\}
    | [\[<]\s*(?i:todo|tbd|tbc|placeholder|insert\ |your\ |add\ [^\]>\n]*here)[^\]>\n]{0,60}[\]>]
    | \[(?i:(?:\w+\ ){0,2}(?:name|date|address|title|amount)|company|x{2,})\]
    | (?<![A-Za-z])(?:TODO|FIXME)(?![A-Za-z])
    | (?i:lorem\ ipsum)
    | [$€£¥]X[X,.]*(?![A-Za-z]) | (?<![A-Za-z])X{2,}(?:\.X+)?(?:%|公司|万?元|年|月)
    | [\[【（(](?:请?在?此处|请?(?:填写|填入|插入|输入)|占位)[^\]】）)\n]{0,30}[\]】）)]
    | [\[【](?:\w{0,4}(?:名称|姓名)|日期)[\]】]
    | (?<![有尚等亟期])待(?:补充|填写|填入)
    """,
    re.VERBOSE,
)
# Whoever opens the file has Latin letters, punctuation and emoji, and listing this computer's fonts is slow.
_COMMON = re.compile("[\0-\u024f\u2000-\u20ac\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_SHOWN = 8


@dataclass(frozen=True)
class Report:
    checked: tuple[str, ...] = ()
    """A short phrase for each check that passed."""
    problems: tuple[str, ...] = ()
    """A sentence for each check that did not."""


def check(name: str, data: bytes, before: bytes | None = None) -> Report:
    """Check a Word, PowerPoint, Excel, PDF or HTML file. For any other name, the report is empty."""
    from deskhand.documents.checks.contents import READERS, Contents, UnreadableError

    read = READERS.get(PurePath(name).suffix.lower())
    if read is None:
        return Report()
    try:
        new = read(data)
    except UnreadableError as error:
        return Report(problems=(f"The file does not open: {error}",))
    try:
        old = Contents() if before is None else read(before)
    except UnreadableError:
        old = Contents()

    no = "no" if before is None else "no new"
    placeholders = Counter(_PLACEHOLDER.findall(new.text)) - Counter(_PLACEHOLDER.findall(old.text))
    findings = {
        f"{no} placeholders": _problem("Placeholders are left in the text", list(placeholders)),
        f"{no} missing characters": _undrawable(set(new.text) - set(old.text)),
    }
    if new.missing is not None:
        findings[f"{no} missing images"] = _problem("Images or parts are missing", _added(new.missing, old.missing))
    if new.errors is not None:
        findings[f"{no} formula errors"] = _problem("Formulas give errors", _added(new.errors, old.errors))
    passed = (phrase for phrase, problem in findings.items() if not problem)
    return Report(("opens", *passed), tuple(filter(None, findings.values())))


def _undrawable(characters: set[str]) -> str:
    from deskhand.documents.checks.contents import BOX

    if "\ufffd" in characters:
        return "Some characters are damaged, and show as \ufffd. Write them again from their source."
    rare = _COMMON.sub("", "".join(sorted(characters)))
    if rare and (problems := fonts_for(rare).problems):
        return " ".join(problems)
    if BOX in characters:
        return "No installed font has some of the characters, so they show as boxes. Leave out emoji and rare symbols."
    return ""


def _added(new: Iterable[str], old: Iterable[str] | None) -> list[str]:
    known = set(old or ())
    return [item for item in dict.fromkeys(new) if item not in known]


def _problem(what: str, items: list[str]) -> str:
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return f"{what}: {', '.join(items[:_SHOWN])}{more}." if items else ""
