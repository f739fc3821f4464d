"""A task's events, folded into what the next step needs. Folding one event costs the same however long the log is."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.core import events as e
from deskhand.core.asks import Answer, Approval, Ask
from deskhand.core.changes import Changeset, Preview
from deskhand.core.effects import Risk
from deskhand.core.grants import Grant
from deskhand.core.history import History, as_data
from deskhand.core.messages import Call, Reply, Usage, UserMessage
from deskhand.core.repeats import Repeats
from deskhand.core.results import (
    Fact,
    InDoubt,
    Outside,
    Result,
    Seen,
    ShellState,
    SkillLoaded,
    Spent,
    Todo,
    Todos,
    ToolsLoaded,
)
from deskhand.core.sleeps import Sleep
from deskhand.core.teams import Team
from deskhand.core.urls import urls_in

MAX_RECOVERIES = 3


@dataclass
class OpenCall:
    """A call that has no result yet."""

    call: Call
    ask: Ask | None = None
    answer: Answer | None = None
    answered_by: str | None = None
    held: Result | None = None
    edited: str | None = None
    approvals: list[Approval] = field(default_factory=list)
    """Those that the user has said yes to."""
    started: e.CallStarted | None = None
    team: Team | None = None
    sleep: Sleep | None = None
    woken: Result | None = None

    @property
    def arguments(self) -> str:
        return self.call.arguments if self.edited is None else self.edited

    @property
    def fingerprint(self) -> tuple[str, str]:
        """The same for two calls that differ only in spacing, escapes or the order of their arguments."""
        try:
            return self.call.tool, json.dumps(json.loads(self.arguments), sort_keys=True)
        except ValueError:
            return self.call.tool, self.arguments

    @property
    def waiting(self) -> bool:
        return self.ask is not None and self.answer is None


@dataclass
class Applied:
    changes: Changeset
    preview: Preview
    seq: int
    undone: bool = False


@dataclass
class Turn:
    """Begins afresh whenever the user writes or resumes."""

    steps: int = 0
    final_reply: Reply | None = None
    calls_in_reply: int = 0
    planned: bool = False
    reviewed: bool = False
    stopping: bool = False
    limit: str = ""
    team_paused: bool = False
    repeats: Repeats = field(default_factory=Repeats)


class TaskState:
    def __init__(self, created: e.TaskCreated) -> None:
        self.id = created.task
        self.created = created
        self.setup = created.setup
        self.seq = created.seq
        self.ended: e.TurnEnded | None = None
        self.turn = Turn()
        self.history = History()
        self.calls: dict[str, OpenCall] = {}
        self.words: list[str] = []
        self.typed_urls: set[str] = set()
        self.found_urls: set[str] = set()
        self.read_outside = False
        self.grants: dict[str, Grant] = {}
        self.todos: tuple[Todo, ...] = ()
        self.seen: dict[Path, str] = {}
        self.shell = ShellState()
        self.loaded_tools: dict[str, None] = {}
        self.loaded_skills: dict[str, Path] = {}
        self.applied: dict[str, Applied] = {}
        """Changesets by the call that made them, oldest first."""
        self.undoing: e.UndoStarted | None = None
        self.unknown: set[tuple[str, str]] = set()
        """The fingerprint of each call whose outcome a crash or a stop has hidden."""
        self.unsure_senders: set[str] = set()
        """The tools of those that sent, until the user next writes. A model seldom repeats a send word for word."""
        self.windows: dict[str, int] = {}
        self.cost = 0.0
        self.recoveries = 0
        """Drivers in a row that took over from a dead one, with no progress since."""
        self._driven = False
        self._wrote_at = self._model_saw = 0
        for fact in created.facts:
            self._learn(fact)

    @property
    def status(self) -> e.Status:
        if self.ended:
            return self.ended.status
        return "waiting" if self.open_ask or self.sleep or self.turn.team_paused else "running"

    @property
    def open_ask(self) -> Ask | None:
        first = next(iter(self.calls.values()), None)
        return first.ask if first and first.waiting and not (self.steered or self.turn.stopping) else None

    @property
    def sleep(self) -> Sleep | None:
        first = next(iter(self.calls.values()), None)
        return first.sleep if first and not (first.woken or self.steered or self.turn.stopping) else None

    @property
    def interrupted_call(self) -> OpenCall | None:
        """A call that has begun to act. Once no driver is running it, it must be recovered before anything else."""
        call = next(iter(self.calls.values()), None)
        return call if call and call.started and (call.started.applying or call.held is None) else None

    @property
    def must_stop(self) -> bool:
        return self.turn.stopping or self.recoveries > MAX_RECOVERIES

    @property
    def steered(self) -> bool:
        """The user wrote something that the model has not yet seen."""
        return self._wrote_at > self._model_saw

    def holds_back(self, call: OpenCall) -> bool:
        """A stop or a new message keeps a call from beginning to act."""
        return call.started is None and (self.turn.stopping or self.steered)

    def apply(self, event: e.Event) -> None:  # noqa: C901 - one flat case for each type of event.
        self.seq = event.seq
        match event:
            case e.SetupChanged():
                self.setup = event.setup
            case e.UserWrote():
                self._user_wrote(event)
            case e.Resumed():
                self._resumed()
            case e.Noted():
                self._noted(event)
            case e.DriverStarted():
                self.recoveries += self._driven
                self._driven = True
            case e.ModelReplied():
                self._model_replied(event)
            case e.SideRequestMade():
                self._spend(event.usage)
            case e.WindowLearnt():
                self.windows[event.model] = event.tokens
            case e.Compacted():
                self.history.compact(event)
            case e.AskOpened():
                call = self.calls[event.ask.call]
                call.ask, call.held, call.answer = event.ask, event.held, None
                call.started = call.started if event.held else None
                self._driven, self.recoveries = False, 0
            case e.AskAnswered():
                self._ask_answered(event)
            case e.CallStarted():
                self.calls[event.call].started = event
                # What reaches outside, such as a networked command, brings outside text back.
                self.read_outside |= event.applying is None
            case e.CallFinished():
                self._call_finished(event)
            case e.Delegated():
                self.calls[event.call].team = event.team
            case e.TeamPaused():
                self.turn.team_paused, self._driven, self.recoveries = True, False, 0
            case e.TeamWoken():
                self.turn.team_paused = False
            case e.FellAsleep():
                self.calls[event.call].sleep, self._driven, self.recoveries = event.sleep, False, 0
            case e.Woken():
                next(iter(self.calls.values())).woken = event.result
            case e.StepsMarked():
                self.todos = event.todos
                self._progress()
            case e.GrantAdded():
                self.grants[event.id] = event.grant
            case e.GrantRevoked():
                self.grants.pop(event.id, None)
            case e.StopRequested():
                self.turn.stopping, self.turn.limit, self.turn.team_paused = True, event.limit, False
            case e.TurnEnded():
                self.ended, self._driven, self.recoveries = event, False, 0
                if event.ending == "failed":
                    self.windows.clear()  # They are learnt again, since the user may mend the failure by raising one.
            case e.UndoStarted():
                self.undoing = event
            case e.UndoFinished():
                self.undoing = None
                if event.conflict is None:
                    self.applied[event.call].undone = not event.redo

    def _user_wrote(self, event: e.UserWrote) -> None:
        self.ended, self.turn, self._wrote_at = None, Turn(), event.seq
        self.unsure_senders.clear()
        self.loaded_skills |= {skill.name: skill.folder for skill in event.skills}
        if event.delegated:
            self.words.append(event.text)
        else:
            self._hear(event.text)
        self.read_outside |= bool(event.outside)
        text = "\n\n".join(filter(None, [event.context, event.text, event.outside and as_data(event.outside)]))
        self.history.queue(event.seq, UserMessage(text=text, pictures=event.pictures))

    def _resumed(self) -> None:
        self.ended, self.turn = None, Turn()
        for call in self.calls.values():
            if call.waiting:  # A stop took its ask out of the Inbox, so it has to ask afresh.
                call.ask = call.held = None

    def _hear(self, text: str) -> None:
        self.words.append(text)
        self.typed_urls |= urls_in(text)

    def _noted(self, event: e.Noted) -> None:
        self.history.queue(event.seq, UserMessage(text=event.text))
        if event.reason in ("review", "cut"):
            self.turn.final_reply = None
        self.turn.reviewed |= event.reason == "review"
        self.turn.repeats.warned |= event.reason == "repeating"

    def _model_replied(self, event: e.ModelReplied) -> None:
        reply = event.reply
        self.history.add_reply(reply, event.saw)
        self.calls = {call.id: OpenCall(call) for call in reply.calls}
        self._model_saw, self.recoveries = event.saw, 0
        self._spend(reply.usage)
        self.turn.steps += 1
        self.turn.calls_in_reply = len(reply.calls)
        if not reply.calls and not self.steered:
            self.turn.final_reply = reply
            if reply.cut:
                self.turn.repeats.end_reply()

    def _progress(self) -> None:
        """Winding up after too many recoveries does not count."""
        if self.recoveries <= MAX_RECOVERIES:
            self.recoveries = 0

    def _spend(self, usage: Usage) -> None:
        self.cost += usage.cost or 0.0

    def _ask_answered(self, event: e.AskAnswered) -> None:
        call = next(call for call in self.calls.values() if call.ask and call.ask.id == event.ask)
        call.answer, call.answered_by = event.answer, event.by
        if event.answer.text:
            self._hear(event.answer.text)
        if isinstance(call.ask, Approval) and event.answer.approved:
            call.approvals.append(call.ask)
            if event.answer.arguments is not None:
                call.edited, call.started, call.held = event.answer.arguments, None, None

    def _call_finished(self, event: e.CallFinished) -> None:
        opened = self.calls.pop(event.call)
        self._progress()
        self.history.add_result(opened.call, event)
        self.turn.repeats.add_result(opened.call, event)
        if not self.calls:
            self.turn.repeats.end_reply()
        if event.outcome == "unknown":
            self.unknown.add(opened.fingerprint)
            if event.verdict and event.verdict.risk is Risk.EXTERNAL:
                self.unsure_senders.add(opened.call.tool)
        elif event.outcome == "done" and self.unknown:
            self.unknown.discard(opened.fingerprint)
            self.unsure_senders.discard(opened.call.tool)
        if event.result.changes and event.preview:
            self.applied[event.call] = Applied(event.result.changes, event.preview, event.seq)
        for fact in event.result.facts:
            self._learn(fact)

    def _learn(self, fact: Fact) -> None:
        match fact:
            case Todos():
                self.todos, self.turn.planned = fact.todos, True
            case Seen():
                self.seen[fact.path] = fact.version
            case ShellState():
                self.shell = fact
            case Outside():
                self.read_outside = True
                self.found_urls.update(fact.urls)
            case InDoubt():
                self.unknown.update(fact.calls)
            case Spent():
                self.cost += fact.cost
            case SkillLoaded():
                self.loaded_skills[fact.name] = fact.folder
            case ToolsLoaded():
                older = [name for name in self.loaded_tools if name not in fact.names]
                self.loaded_tools = dict.fromkeys([*older, *fact.names])
