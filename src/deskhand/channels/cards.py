"""An ask, as a chat message. What a model or a file wrote is shown literally, so that nothing in it can hide."""

import re
from collections.abc import Iterator

from deskhand.channels.phrases import Phrase
from deskhand.chat.interface import Button
from deskhand.core.asks import Approval, Ask, FolderRequest, Plan, Question
from deskhand.core.changes import ChangeLine
from deskhand.core.effects import Commit, Run, Send
from deskhand.store.channels import Language

_SHOWN = 1800
_MOST_BUTTONS = 5
_MARKS = {"create": "+", "modify": "~", "move": "→", "delete": "-"}


def literal(text: str) -> str:
    """One line that Markdown leaves as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def card(ask: Ask, title: str, language: Language, *, own: bool) -> str:
    """`own` is for the chat that the task belongs to, where a question needs no more than a reply."""
    lines = [] if own else [f"**{literal(title)}**"]
    lines.append(literal(ask.summary[:_SHOWN]))
    if isinstance(ask, Question):
        lines.append("\n".join(f"{n}. {literal(option)}" for n, option in enumerate(ask.options, 1)))
        return "\n\n".join([*lines, "" if own else Phrase.HOW_TO_ANSWER.said(language, ask.id)])
    if details := "\n".join(filter(None, _details(ask))):
        lines.append("\n".join(f"    {line}" for line in details[:_SHOWN].splitlines()))
    if max(len(details), len(ask.summary)) > _SHOWN:
        lines.append(f"**{Phrase.MORE.said(language)}**")
    if isinstance(ask, Approval):
        lines.append(Phrase.BECAUSE.said(language, literal(ask.verdict.rule)))
    lines.append(Phrase.HOW_TO_DECIDE.said(language, ask.id))
    if isinstance(ask, Approval) and ask.verdict.offers:
        lines[-1] += " " + Phrase.OFFER.said(language, ask.id, literal("; ".join(map(str, ask.verdict.offers))))
    return "\n\n".join(lines)


def buttons(ask: Ask, language: Language) -> tuple[Button, ...]:
    if isinstance(ask, Question):
        options = enumerate(ask.options[:_MOST_BUTTONS], 1)
        return tuple(Button(label=option[:30] or str(n), says=f"answer {ask.id} {n}") for n, option in options)
    offered = isinstance(ask, Approval) and ask.verdict.offers
    choices = (Phrase.YES, Phrase.ALWAYS, Phrase.NO) if offered else (Phrase.YES, Phrase.NO)
    return tuple(Button(label=choice.said(language), says=f"{choice.name.lower()} {ask.id}") for choice in choices)


def _details(ask: Approval | Plan | FolderRequest) -> Iterator[str]:
    match ask:
        case Plan():
            yield ask.plan
        case FolderRequest():
            yield ask.reason
        case Approval():
            for effect in ask.effects:
                if isinstance(effect, Run):
                    yield from effect.reach
                elif isinstance(effect, Send | Commit):
                    yield effect.content
            # What would be lost comes first, so that it is never what is left out.
            yield from map(_change, sorted(ask.changes, key=lambda change: not change.loses_content))
            yield from ask.notes
            yield from (change.diff for change in ask.changes)


def _change(change: ChangeLine) -> str:
    path = f"{change.source} → {change.path}" if change.source else change.path
    lost = " (replaces what is there)" if change.loses_content and change.kind != "delete" else ""
    return f"{_MARKS[change.kind]} {path}{lost}"
