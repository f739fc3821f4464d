"""Learns from a refusal how this server wants its requests, so that nobody has to configure its quirks."""

import re
from dataclasses import replace

from deskhand.models.profiles import Lessons, Target

_OPTIONAL = {
    "stream_options": r"stream_options|include_usage",
    "max_tokens": r"max_tokens.*max_completion_tokens.{0,3} instead",
    "include": r"encrypted[ ._]content.* not supported",
    "thinking": r"adaptive",
    "cache_control": r"cache_control",
}
"""Parameters that a request can do without, and how a server that does not take them says so."""

_OUTPUT_LIMIT = re.compile(r"max_(completion_|output_|new_)?tokens|maxOutputTokens", re.I)
_UNWANTED = re.compile(r"not (permitted|allowed|supported)|unsupported|unknown|unrecognized|unexpected|extra", re.I)
_SMALLEST_OUTPUT = 256


def lesson_from(reason: str, target: Target, known: Lessons) -> Lessons:
    """Gives `known` itself when the refusal teaches nothing new."""
    for parameter, complaint in _OPTIONAL.items():
        if parameter not in known.refused and re.search(complaint, reason, re.I):
            return replace(known, refused=known.refused | {parameter})
    if "reasoning_content" in reason and known.replay_reasoning is None:
        return replace(known, replay_reasoning="never" if _UNWANTED.search(reason) else "always")
    if _OUTPUT_LIMIT.search(reason):
        numbers = (int(number) for number in re.findall(r"(?<![\w-])\d{4,6}\b", reason))
        limit = max((number for number in numbers if _SMALLEST_OUTPUT <= number < target.profile.max_output), default=0)
        if limit:
            return replace(known, max_output=limit - 1 if "exclusive" in reason else limit)
    return known


def blames_private_parts(reason: str) -> bool:
    return bool(re.search(r"signature|encrypted|thinking.{0,20} block|of type .reasoning", reason, re.I))
