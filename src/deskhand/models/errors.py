"""The ways in which asking a model fails, sorted by what can be done about it."""

from deskhand.core.errors import DeskhandError
from deskhand.settings.extras import install_command


class ContextOverflowError(DeskhandError):
    """The request is too long for the model. Sending it again cannot help."""

    def __init__(self, window: int | None, *, counts_output: bool = False) -> None:
        size = f" of {window:,} tokens" if window else ""
        super().__init__(
            f"The request does not fit the model's context window{size}. Choose a model with a larger one."
        )
        self.window = window
        self.counts_output = counts_output
        """The server counted the room that was asked for the reply."""


class PassingError(DeskhandError):
    """The same request may work later."""

    def __init__(self, message: str, *, wait: float | None = None, retries: int | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the server asked for."""
        self.retries = retries
        """A lower limit than the setting's, where trying again is slow, is paid for or seldom helps."""


class RejectedError(DeskhandError):
    """The server objects to something in the request. A changed request may work."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason
        """In the server's own words, whole."""


def no_aws_libraries() -> DeskhandError:
    return DeskhandError(f"Amazon Bedrock needs the AWS libraries. Add them with: {install_command('bedrock')}")
