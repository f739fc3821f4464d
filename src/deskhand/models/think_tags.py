"""Separates `<think>` spans from the answer while it streams. A tag that is quoted or talked about stays as it is."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(f"{_OPEN}|{_CLOSE}")
_QUOTES = "\"'“‘「«"


def in_code(before: str) -> bool:
    """Whether what follows this Markdown is inside a fence or a code span."""
    fences = len(re.findall(r"^ *(?:```|~~~)", before, re.M))
    return fences % 2 == 1 or len(re.findall(r"`+", before.rpartition("\n")[2])) % 2 == 1


def undecided(text: str, *marks: str) -> int:
    """How many characters at the end might be the beginning of one of the marks."""
    return max((size for mark in marks for size in range(1, len(mark) + 1) if text.endswith(mark[:size])), default=0)


class ThinkTags:
    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self._pending = ""
        self._inside = False
        self._had_span = False

    def add(self, piece: str) -> None:
        self._pending += piece
        while self._leave_span() if self._inside else self._take_text():
            pass

    def finish(self, *, cut: bool) -> None:
        """A span that began after prose and never closed was prose too, unless the reply was cut short."""
        if self._inside and (cut or not self.text):
            self.reasoning += self._pending
        elif self._inside:
            self.text += _OPEN + self._pending
        elif self._pending == _CLOSE and self._had_span:
            pass
        else:
            self.text += self._pending
        self._pending = ""

    def _leave_span(self) -> bool:
        thought, closed, rest = self._pending.partition(_CLOSE)
        if closed:
            self.reasoning += thought
            self._pending, self._inside, self._had_span = rest, False, True
        elif not self.text:
            sure = len(thought) - undecided(thought, _CLOSE)
            self.reasoning += thought[:sure]
            self._pending = thought[sure:]
        return bool(closed)

    def _take_text(self) -> bool:
        tag = _TAG.search(self._pending)
        sure = tag.start() if tag else len(self._pending) - undecided(self._pending, _OPEN, _CLOSE)
        self.text += self._pending[:sure] if self.text else self._pending[:sure].lstrip()
        self._pending = self._pending[sure:]
        if not tag or self._pending == tag[0]:
            return False
        self._pending = self._pending.removeprefix(tag[0])
        if tag[0] == _OPEN and self._opens(self._pending[0]):
            self._inside = True
        elif tag[0] == _CLOSE and self._closes_unopened(self._pending[0]):
            self.reasoning, self.text, self._had_span = self.reasoning + self.text, "", True
        else:
            self.text += tag[0]
        return True

    def _opens(self, following: str) -> bool:
        if not self.text:
            return True
        if in_code(self.text) or self.text[-1] in _QUOTES:
            return False
        return self.text.endswith("\n") or following == "\n" or following.isalnum()

    def _closes_unopened(self, following: str) -> bool:
        """Some chat templates write the opening tag themselves, so only the closing one arrives."""
        return following == "\n" and not self._had_span and _OPEN not in self.text and not in_code(self.text)
