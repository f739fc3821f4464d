"""Estimates of size in tokens, since some servers report none and others count only what they kept."""

from deskhand.core.messages import Message, Reply

_BYTES_PER_TOKEN = 3.5
"""English runs to about 4, and Chinese to between 3 and 4.5."""
_PER_PICTURE = 1_500
_PER_MESSAGE = 8


def tokens_in(text: str) -> int:
    return int(len(text.encode()) / _BYTES_PER_TOKEN)


def tokens_of(message: Message) -> int:
    if isinstance(message, Reply):
        calls = sum(_PER_MESSAGE + tokens_in(call.tool + call.arguments) for call in message.calls)
        return _PER_MESSAGE + tokens_in(message.text) + calls
    return _PER_MESSAGE + tokens_in(message.text) + _PER_PICTURE * len(message.pictures)


def pieces(text: str, tokens: int) -> list[str]:
    """The text in parts of at most that size."""
    length = max(1, len(text) * tokens // max(1, tokens_in(text)))
    if length >= len(text):
        return [text]
    return [part for start in range(0, len(text), length) for part in pieces(text[start : start + length], tokens)]


def shortened(text: str, tokens: int, gap: str = "\n[…]\n") -> str:
    """Its beginning and its end, if it is larger than that."""
    if tokens_in(text) <= tokens:
        return text
    data, size = text.encode(), int(tokens * _BYTES_PER_TOKEN)
    head, tail = data[: size * 3 // 4], data[len(data) - size // 4 :]
    return head.decode(errors="ignore") + gap + tail.decode(errors="ignore")
