"""Errors that a person or a model is meant to read."""

import errno


class DeskhandError(Exception):
    """One line that says what happened and what to do next. It is shown as it is, with no traceback."""


class NotFoundError(DeskhandError):
    """No task, ask, grant or project has that id."""


class ConflictError(DeskhandError):
    """The request was sound, but something else got there first."""


class OutcomeUnknownError(DeskhandError):
    """Another system got a request and never answered, so it may have acted on it."""


def explain(error: Exception) -> str:
    """Any exception as one line."""
    match error:
        case DeskhandError():
            text = str(error)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT, filename=name):
            text = f"The disk is full{f', at {name}' if name else ''}. Free some space and try again."
        case OSError(strerror=str(cause), filename=None):
            text = f"{cause}."
        case OSError(strerror=str(cause), filename=name):
            text = f"{cause}: {name}"
        case _:
            text = f"Unexpected {type(error).__name__}: {error}"
    return " ".join(text.splitlines())
