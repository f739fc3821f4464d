"""Find the files that a query names, so that they can be granted, read by us, and replaced by tables.

Nothing rests on this being complete: a name that is missed reaches a database that cannot open the user's files.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from deskhand.core.errors import DeskhandError

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|('(?:[^']|'')*'|"(?:[^"]|"")*"|\w+(?:\.\w+)*|:=|=>|\S)""", re.DOTALL)
_READER = re.compile(r"read_(csv|tsv|xls[xmb]?|excel|ods|(nd)?json|parquet)(_auto)?|parquet_scan|st_read")
_FILE = re.compile(r"""'.*(\.\w+|\*)'|".*\.\w+"|[\w.]+\.(csv|tsv|xls[xmb]?|ods|jsonl?|parquet)""", re.IGNORECASE)
_BEFORE_TABLE = {"from", "join", "describe", "summarize", "pivot", "unpivot", "table"}
_CLAUSES = {"select", "from", "where", "group", "having", "qualify", "order", "window", "limit", "values"}
_ALWAYS_ON = {"auto_detect", "union_by_name", "sample_size", "null_padding", "encoding", "format", "filename"}


class Options(BaseModel):
    """How to read a file, under DuckDB's names. What is not given is worked out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    sheet: Annotated[str | None, Field(validation_alias=AliasChoices("sheet", "sheet_name", "layer"))] = None
    range: str | None = None
    skip: Annotated[int | None, Field(ge=0)] = None
    header: bool | None = None
    delim: Annotated[str | None, Field(validation_alias=AliasChoices("delim", "sep"), pattern=r"^(.|\\t)$")] = None
    quote: Annotated[str | None, Field(max_length=1)] = None
    decimal_separator: Literal[".", ","] | None = None
    dateformat: Annotated[str | None, Field(pattern="%-?d.*%-?[mbB]|%-?[mbB].*%-?d")] = None
    all_varchar: bool = False
    keep_totals: bool = False
    ignore_errors: bool = False


@dataclass(frozen=True)
class Source:
    names: tuple[str, ...]
    """Files or patterns, whose rows make one table."""
    options: Options

    @property
    def alias(self) -> str:
        return PurePath(self.names[0]).stem or "file"


def rewrite(sql: str) -> tuple[str, list[Source]]:
    """The query with the table `fileN.ALIAS` in place of source N. The schema keeps a WITH name from hiding it."""
    tokens = [match for match in _TOKEN.finditer(sql) if match[1]]
    while tokens and tokens[-1][0] == ";":
        tokens.pop()
    sources: list[Source] = []
    pieces, done = [], 0
    for first, last, source in _find([token[0] for token in tokens]):
        if source not in sources:
            sources.append(source)
        pieces += [sql[done : tokens[first].start()], f" file{sources.index(source)}.{identifier(source.alias)} "]
        done = tokens[last].end()
    return "".join(pieces) + sql[done : tokens[-1].end() if tokens else 0], sources


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _find(tokens: Sequence[str]) -> Iterator[tuple[int, int, Source]]:
    words = [token.lower() for token in tokens]
    clauses = [""]  # The clause that is open at each depth of brackets.
    for n, word in enumerate(words):
        previous = words[n - 1] if n else ""
        if previous in _BEFORE_TABLE - {"from"} or (previous in ("from", ",") and clauses[-1] == "from"):
            if _FILE.fullmatch(word):
                yield n, n, Source((_unquote(tokens[n]),), Options())
            elif _READER.fullmatch(word) and words[n + 1 : n + 2] == ["("] and ")" in words[n:]:
                end = words.index(")", n)
                yield n, end, _call(tokens[n + 2 : end])
        if word in ("(", "[", "{"):
            clauses.append("call" if previous in ("extract", "trim", "substring", "overlay") else "")
        elif word in (")", "]", "}"):
            clauses = clauses[:-1] or [""]
        elif word in _CLAUSES and previous != "distinct" and clauses[-1] != "call":
            clauses[-1] = word


def _call(tokens: Sequence[str]) -> Source:
    signs = [n for n, token in enumerate(tokens[:-1]) if token in ("=", ":=", "=>")]
    given = {tokens[n - 1].lower(): _unquote(tokens[n + 1]) for n in signs}
    names = [token for token in tokens[: signs[0] - 1 if signs else None] if token not in ("[", "]", ",")]
    if not names or not all(name[0] in "'\"" for name in names) or (len(names) > 1 and tokens[0] != "["):
        raise DeskhandError("Name the file in quotes, and each option by name: read_xlsx('book.xlsx', sheet='Q1').")
    try:
        options = Options.model_validate({name: value for name, value in given.items() if name not in _ALWAYS_ON})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = "there is no such option" if problem["type"] == "extra_forbidden" else problem["msg"]
        known = ", ".join(Options.model_fields)
        raise DeskhandError(f"{problem['loc'][0]}: {cause}. The options are {known}. To set a type, CAST.") from None
    return Source(tuple(map(_unquote, names)), options)


def _unquote(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0]) if token[0] in "'\"" else token
