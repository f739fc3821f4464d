"""What to do next, as a pure function of a task's state. Starting, resuming and recovering all ask it."""

from dataclasses import dataclass
from typing import Literal

from deskhand.core import repeats
from deskhand.core.events import Ending, UndoStarted
from deskhand.core.messages import Reply
from deskhand.core.state import MAX_RECOVERIES, OpenCall, TaskState


@dataclass(frozen=True)
class AskModel:
    pass


@dataclass(frozen=True)
class RunCalls:
    """Run the first of the open calls, with its neighbours if they only read."""


@dataclass(frozen=True)
class RecoverCall:
    """The call was started, and its driver stopped or died before the result."""

    call: OpenCall


@dataclass(frozen=True)
class LeadTeam:
    call: OpenCall


@dataclass(frozen=True)
class SkipCall:
    call: OpenCall
    because: Literal["stopped", "steered"]


@dataclass(frozen=True)
class FinishUndo:
    started: UndoStarted


@dataclass(frozen=True)
class Warn:
    reason: Literal["cut", "repeating"]


@dataclass(frozen=True)
class Review:
    """Check what the reply delivers, then end the turn or send it back."""

    reply: Reply


@dataclass(frozen=True)
class EndTurn:
    ending: Ending
    reason: str


Step = AskModel | RunCalls | RecoverCall | LeadTeam | SkipCall | FinishUndo | Warn | Review | EndTurn


def next_step(state: TaskState) -> Step | None:
    """None means finished, or waiting for a person."""
    if state.undoing:
        return FinishUndo(state.undoing)
    if state.status != "running":
        return None
    if call := next(iter(state.calls.values()), None):
        return _call_step(state, call)
    turn = state.turn
    if turn.final_reply and not turn.final_reply.cut:
        return Review(turn.final_reply)
    if ending := _reason_to_end(state):
        return ending
    if turn.final_reply:
        return Warn("cut")
    if turn.repeats.count >= repeats.WARN_AFTER and not turn.repeats.warned:
        return Warn("repeating")
    return AskModel()


def _call_step(state: TaskState, call: OpenCall) -> Step:
    if call.team:
        return LeadTeam(call)
    stopping = state.must_stop
    may_retry = call.started is not None and call.started.repeatable and not (stopping or state.steered)
    if state.interrupted_call and not may_retry:
        return RecoverCall(call)
    if stopping:
        return SkipCall(call, "stopped")
    return SkipCall(call, "steered") if state.steered else RunCalls()


def _reason_to_end(state: TaskState) -> EndTurn | None:
    turn, setup = state.turn, state.setup
    if turn.limit:
        return EndTurn("limit", turn.limit)
    if turn.stopping:
        return EndTurn("interrupted", "Stopped at your request.")
    if state.recoveries > MAX_RECOVERIES:
        return EndTurn("limit", f"Stopped: the task was recovered {MAX_RECOVERIES} times in a row without progress.")
    if turn.repeats.count >= repeats.STOP_AFTER:
        return EndTurn("limit", "Stopped unfinished: the model kept repeating itself.")
    if turn.steps >= setup.max_steps:
        return EndTurn("limit", f"Stopped unfinished at the step limit, which is {setup.max_steps}.")
    if setup.max_cost is not None and state.cost >= setup.max_cost:
        return EndTurn(
            "limit", f"Stopped unfinished: the task has cost ${state.cost:.2f}, its cap is ${setup.max_cost:.2f}."
        )
    return None
