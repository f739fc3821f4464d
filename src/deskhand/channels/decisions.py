"""Reads a chat message as the answer to an ask, if it is exactly that."""

import re
from contextlib import suppress
from dataclasses import dataclass

from deskhand.channels.phrases import Phrase
from deskhand.core.asks import Answer, Ask, Question, answer_in_words
from deskhand.core.errors import NotFoundError
from deskhand.store.conversations import Conversation, Unread
from deskhand.store.store import Store

_NAMING = re.compile(r"`?(\S+?)\s*(a[a-z2-9]{9})(?:`?[.!。！]?|\s+(.+))", re.IGNORECASE | re.DOTALL)
_ALWAYS = ("always", "总是")
_ANSWER = ("answer", "回答")


@dataclass(frozen=True)
class Decision:
    ask: Ask
    answer: Answer


@dataclass(frozen=True)
class Unclear:
    phrase: Phrase
    example: str = ""


def read_decision(store: Store, where: Conversation, unread: Unread, text: str) -> Decision | Unclear | None:
    """None for an ordinary message. Without an id, only an ask that the writer had been shown there can be meant."""
    if naming := _NAMING.fullmatch(text):
        with suppress(NotFoundError):  # A word such as "attachment" only looks like an id.
            return _named(store.inbox.get(naming[2].lower()), naming[1].casefold(), naming[3])
    shown = [store.inbox.get(ask) for ask in store.posts.asks_shown(where.id, unread.last_post)]
    own = next((ask for ask in shown if ask.task == where.task), None)
    if isinstance(own, Question):
        return _answering(own, text)
    last = store.posts.ask_of(unread.last_post)
    latest = store.inbox.get(last) if last else None
    meant = own if latest is None or isinstance(latest, Question) else latest
    if meant is None or (answer := answer_in_words(meant, text)) is None:
        return None
    if meant not in shown:
        return Unclear(Phrase.GONE)
    return Decision(meant, answer) if len(shown) == 1 else Unclear(Phrase.WHICH, meant.id)


def _named(ask: Ask, word: str, rest: str | None) -> Decision | None:
    if isinstance(ask, Question):
        return _answering(ask, rest) if word in _ANSWER and rest else None
    answer = Answer(approved=True, remember="task") if word in _ALWAYS else answer_in_words(ask, word)
    return Decision(ask, answer) if answer and not rest else None


def _answering(question: Question, text: str) -> Decision | None:
    numbered = {str(number): option for number, option in enumerate(question.options, 1)}
    answer = answer_in_words(question, text if text in question.options else numbered.get(text, text))
    return Decision(question, answer) if answer else None
