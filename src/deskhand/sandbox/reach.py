"""What a command would be able to do, for policy and for the card.

An approval is matched against these words when the call runs again, so they hold nothing that drifts, such as a count.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from deskhand.core.effects import Run
from deskhand.sandbox.carryover import spell_exports
from deskhand.sandbox.changesets import listed
from deskhand.sandbox.checkpoint import MOST_FILES, Survey
from deskhand.sandbox.command import Command

_NETWORK = (
    "It uses the network: it can send what it reads anywhere, and reach your local network and this machine's own "
    "services. What it does there cannot be undone."
)
_UNCONFINED = (
    "There is no sandbox. It can read, change and send all that you can, including read-only folders, credentials and "
    "Deskhand's own state, and it can use the network."
)


def staged_run(command: Command) -> Run:
    return _run(command, "staged", [*_confinement(command), "Its changes to files are held back until it ends."])


def read_only_run(command: Command) -> Run:
    return _run(command, "staged", [*_confinement(command), "It cannot change your files."])


def unstaged_run(command: Command, survey: Survey, obstacle: str, *, confined: bool) -> Run:
    reach = [
        *(_confinement(command) if confined else [_UNCONFINED]),
        f"It changes the real files as it runs. {obstacle}".strip(),
        _undo(command, survey),
    ]
    run = _run(command, "checkpointed" if confined and survey.is_whole else "partial", reach)
    return run.model_copy(update={"network": command.network or not confined})


def _run(command: Command, protection: Literal["staged", "checkpointed", "partial"], reach: list[str]) -> Run:
    if command.directory != command.folders.workspace:
        reach.append(f"It starts in {command.folders.display(command.directory)}.")
    return Run(
        command=command.text,
        network=command.network,
        protection=protection,
        direct=command.direct,
        exports=spell_exports(command.state),
        reach=tuple(reach),
    )


def _confinement(command: Command) -> Iterator[str]:
    yield _NETWORK if command.network else "It has no network."
    names = (f"{folder.path}{'' if folder.writable else ' (read-only)'}" for folder in command.folders.granted)
    yield f"It can read {', '.join(names)}, this task's attachments and scratch files, and installed programs."


def _undo(command: Command, survey: Survey) -> str:
    if survey.stamps is None:
        return f"Nothing can be undone: the folders hold more than {MOST_FILES:,} files."
    if survey.unprotected:
        names = listed(list(map(Path, survey.unprotected)), command.folders)
        return f"The granted folders are copied first for undo, but not what is too large or unreadable: {names}."
    return "The granted folders are copied first, so that its changes in them can be undone."
