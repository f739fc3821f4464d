"""Makes what a call produced fit to be stored and shown: free of secrets, and of a size that a model can take."""

import json
import re
from typing import TypeVar

from pydantic import JsonValue

from deskhand.core.asks import Approval, Ask
from deskhand.core.changes import Preview
from deskhand.core.errors import DeskhandError, explain
from deskhand.core.results import Result, ShellState
from deskhand.core.state import TaskState
from deskhand.core.tokens import shortened, tokens_in
from deskhand.runtime.compaction import UNKNOWN_WINDOW, window_of
from deskhand.runtime.parts import Parts
from deskhand.vault.secrets import Vault

MAX_RESULT_TOKENS = 22_000
"""A full page of a Chinese document fits."""
MAX_REPLY_TOKENS = 66_000
"""For the results of all the calls in one reply."""
_MIN_RESULT_TOKENS = 300
_AUDITED_LENGTH = 300
_SECRET_ARGUMENT = re.compile(r"password|passwd|secret|token|api_?key|authorization|credential", re.IGNORECASE)

Card = TypeVar("Card", Preview, Approval)


def fit_for_model(parts: Parts, state: TaskState, call: str, result: Result) -> Result:
    """A long result is kept whole as `output:CALL`, and the model gets its beginning and end."""
    try:
        window = window_of(parts, state, state.setup.model)
    except DeskhandError:  # Such as a missing key, which must not cost the result of a call that has acted.
        window = UNKNOWN_WINDOW
    share = min(MAX_REPLY_TOKENS, window // 2) // max(1, state.turn.calls_in_reply)
    room = max(_MIN_RESULT_TOKENS, min(MAX_RESULT_TOKENS, window // 4, share))
    if tokens_in(result.text) <= room:
        return result
    lines = result.text.count("\n") + 1
    gap = f"\n[Cut to fit. All {lines} lines are in output:{call}; use grep, or read_file with a small limit.]\n"
    try:
        (parts.folders(state).outputs / call).write_text(result.text, encoding="utf-8")
    except OSError as error:
        gap = f"\n[Cut to fit, and the rest could not be kept. {explain(error)}]\n"
    return result.model_copy(update={"text": shortened(result.text, room - tokens_in(gap) - 1, gap)})


def redacted_result(result: Result, vault: Vault) -> Result:
    facts = tuple(_redacted_exports(fact, vault) if isinstance(fact, ShellState) else fact for fact in result.facts)
    changes = result.changes and result.changes.model_copy(
        update={"notes": tuple(map(vault.redact, result.changes.notes))}
    )
    return result.model_copy(update={"text": vault.redact(result.text), "facts": facts, "changes": changes})


def redacted_ask(ask: Ask, vault: Vault) -> Ask:
    return redacted_preview(ask, vault) if isinstance(ask, Approval) else ask


def redacted_preview(card: Card, vault: Vault) -> Card:
    changes = tuple(
        line.model_copy(update={"diff": vault.redact(line.diff)}) if line.diff else line for line in card.changes
    )
    return card.model_copy(update={"changes": changes, "notes": tuple(map(vault.redact, card.notes))})


def audited_arguments(arguments: str, vault: Vault) -> str:
    arguments = vault.redact(arguments)
    try:
        return json.dumps(_abridged(json.loads(arguments)), ensure_ascii=False)
    except (ValueError, RecursionError):
        return arguments[:_AUDITED_LENGTH]


def _redacted_exports(shell: ShellState, vault: Vault) -> ShellState:
    kept = {name: value for name, value in shell.exports.items() if value is None or vault.redact(value) == value}
    return shell.model_copy(update={"exports": kept})


def _abridged(value: JsonValue) -> JsonValue:
    match value:
        case str() if len(value) > _AUDITED_LENGTH:
            return f"{value[:_AUDITED_LENGTH]}… ({len(value):,} characters)"
        case list():
            return [*map(_abridged, value[:20]), *([f"… {len(value) - 20} more"] if len(value) > 20 else [])]
        case dict():
            return {key: "[secret]" if _SECRET_ARGUMENT.search(key) else _abridged(item) for key, item in value.items()}
        case _:
            return value
