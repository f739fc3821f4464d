"""The Markdown dialect: GitHub's, with footnotes and a few directives, bent toward what models really write."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.footnote import footnote_plugin

from deskhand.documents.fonts import is_wide

_DIRECTIVES = {
    "contents": re.compile(r"\[\[?_?(?:toc|目录)_?\]\]?|<!--\s*toc\s*-->", re.IGNORECASE),
    "page_break": re.compile(
        r"\\(?:pagebreak|newpage)|\[page.?break\]|<!--\s*(?:page.?break|newpage)\s*-->"
        r"|<div[^>]*break-(?:after|before)[^>]*>\s*(?:</div>)?",
        re.IGNORECASE,
    ),
}
_COMMENT = re.compile(r"<!--(.*?)-->[ \t]*$", re.DOTALL | re.MULTILINE)
_HTML_TABLE = re.compile(r"(<table\b.*?</table>)[ \t]*$", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_LABEL = r"(?:>\s*)?[*_]*(?:(?:speaker |presenter )?notes|speaker note|(?:演讲者?)?备注|讲稿)[*_]*[:：][*_]*\s*"
_NOTES = re.compile(rf"{_LABEL}(.*?)(?=\n(?:#{{1,3}} |---|```|!\[|\||\[\^)|\Z)", re.DOTALL | re.IGNORECASE)
_SPACED_PATH = re.compile(r"(!\[[^\]\n]*\])\(([^<>\"\n\[\]]* [^<>\"\n\[\]]*?\.\w{3,4})\)")


def dialect(*, slides: bool) -> MarkdownIt:
    options = {"linkify": False, "strikethrough_single_tilde": False, "maxNesting": 60}
    parser = MarkdownIt("gfm-like2", options).use(footnote_plugin, inline=False)
    # Text that is indented is seldom meant as code, and a line of dashes under a slide's last line ends the slide.
    parser.disable(["code", "html_block", *(["lheading"] if slides else [])])
    parser.block.ruler.before("table", "directive", _directive, {"alt": ["paragraph", "blockquote"]})
    if slides:
        parser.block.ruler.before("table", "notes", _notes, {"alt": ["paragraph", "blockquote"]})
    parser.core.ruler.before("inline", "spaced_paths", _bracket_spaced_paths)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
    for kind, pattern in _DIRECTIVES.items():
        if pattern.fullmatch(text):
            if not silent:
                state.push(kind, "", 0)
                state.line = line + 1
            return True
    if text.startswith("<!--") and "-->" in text[:-3]:
        return False
    return _take(state, line, end, silent, "notes", _COMMENT) or _take(
        state, line, end, silent, "html_table", _HTML_TABLE
    )


def _notes(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return state.sCount[line] == 0 and _take(state, line, end, silent, "notes", _NOTES)


def _take(state: StateBlock, line: int, end: int, silent: bool, kind: str, pattern: re.Pattern[str]) -> bool:
    """Make one token of the lines that `pattern` matches from here on."""
    match = pattern.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[end - 1])
    if match and not silent:
        state.push(kind, "", 0).content = re.sub(f"(?i)^{_LABEL}", "", match[1].strip())
        state.line = line + match[0].count("\n") + 1
    return match is not None


def _bracket_spaced_paths(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.content = _SPACED_PATH.sub(r"\1(<\2>)", token.content)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**` where punctuation is inside. Chinese has no spaces: `**注意：**本周`."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, marker, after = (
        state.src[start - 1 : start],
        state.src[start : state.pos],
        state.src[state.pos : state.pos + 1],
    )
    if (
        marker in ("**", "***")
        and before.strip()
        and after.strip()
        and (before == ":" or is_wide(before) or is_wide(after))
    ):
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True
