"""A task's events as lines. On a terminal, the steps and the reply in progress stay live beneath them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from deskhand.cli.cards import card
from deskhand.cli.printing import drop_output, harmless, money, one_line
from deskhand.core import events as e
from deskhand.core.asks import Approval, Ask, Question
from deskhand.core.messages import Delta
from deskhand.core.results import Checked, Todo, Todos
from deskhand.core.state import TaskState
from deskhand.store.usage import UsageTotal

_STEP_MARKS = {"done": ("✓", "dim"), "in_progress": ("▸", "bold"), "pending": ("○", "")}
_LIVE_LINES = 12


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True
        drop_output()


class Screen:
    def __init__(self, *, replay: bool = False) -> None:
        """A replay shows the user's side as well, and the ids that `undo --call` takes."""
        self.console = _Console(highlight=False)
        self._replay = replay
        self._live = False
        self._todos: Sequence[Todo] = ()
        self._partial = ""
        self._spinner = Spinner("dots", style="cyan")

    @contextmanager
    def working(self, *, live: bool) -> Iterator[None]:
        if not (live and self.console.is_terminal):
            yield
            return
        self._live = True
        with Live(console=self.console, get_renderable=self._progress, transient=True, refresh_per_second=10):
            yield
        self._live = False

    def show(self, task: str, item: e.Event | Delta) -> None:
        match item:
            case Delta():
                self._stream(item)
            case e.ModelReplied(reply=reply):
                self._reply(harmless(reply.text).strip())
            case e.CallFinished():
                self._partial = ""
                self._call(item)
            case e.UserWrote() if self._replay:
                self._line(
                    "\n".join([f"\n› {item.text}", *(f"  attached {name}" for name in item.attachments)]), "bold"
                )
            case e.AskAnswered(answer=answer) if self._replay:
                self._line(f"  {'Yes' if answer.approved else 'No'}, from {item.by}. {answer.text}", "yellow")
            case e.TurnEnded() if self._replay and item.reason:
                self._line(item.reason, "red")
            case e.Delegated():
                for each in item.team.assignments:
                    role = f"{each.persona.title}: " if each.persona else ""
                    self._line(f"  ↳ {each.task} {role}{one_line(each.goal, 80)}", "cyan")
            case e.StepsMarked():
                self._mark(item.todos)
            case e.FellAsleep():
                self._line(str(item.sleep), "dim")
            case e.Notice():
                self._line(item.text, "yellow")
            case e.Compacted():
                self._line("Condensed the earlier work to make room.", "dim")
            case e.UndoFinished():
                self._line(undo_line(item), "red" if item.conflict else "")

    def conclude(self, state: TaskState, asks: Sequence[Ask], usage: Sequence[UsageTotal], *, asked: bool) -> None:
        if self.console.is_terminal and self._todos:
            self.console.print(self._steps())
        for ask in asks:
            if not asked:
                self.console.print(card(ask, whole=self._replay))
            how = (
                f'answer {ask.id} "…"'
                if isinstance(ask, Question)
                else f"approve {ask.id}`, or `deskhand deny {ask.id}"
            )
            more = " Add --for-task to stop being asked." if isinstance(ask, Approval) and ask.verdict.offers else ""
            self._line(f"Waiting for you: `deskhand {how}`.{more}", "yellow")
        if state.ended:
            for problem in state.ended.problems:
                self._line(f"! {problem}", "yellow")
            for artifact in state.ended.artifacts:
                self._line(f"\n{artifact.title}\n  {artifact.path}", "bold green")
        facts = [f"Task {state.id}", *(_spent(total) for total in usage)]
        if any(not made.undone for made in state.applied.values()):
            facts.append(f"take its changes back with `deskhand undo {state.id}`")
        self._line("\n" + " · ".join(facts), "dim")

    def _stream(self, delta: Delta) -> None:
        if delta.kind == "restart":
            self._reply("")
        elif delta.kind == "text" or (delta.kind == "output" and self._live):
            self._partial = (self._partial + delta.text)[-4000:]
            if not self._live:
                self.console.out(harmless(delta.text), end="")
        elif delta.kind == "output":
            self.console.out(harmless(delta.text), end="", style="dim")

    def _reply(self, text: str) -> None:
        streamed, self._partial = self._partial and not self._live, ""
        if streamed:
            self.console.out("")
        elif text and self.console.is_terminal:
            from rich.markdown import Markdown

            self.console.print(Markdown(text))
        elif text:
            self._line(text)

    def _call(self, event: e.CallFinished) -> None:
        if todos := next((fact.todos for fact in event.result.facts if isinstance(fact, Todos)), None):
            self._mark(todos)
            return
        done = event.outcome == "done"
        line = Text.assemble(("  ✓ ", "green") if done else ("  ✗ ", "red"), (one_line(event.tool), "bold"))
        line.append(f" {_gist(event.arguments)}")
        if event.preview:
            line.append(
                f"  {one_line(event.preview.summary)}" + (f" (call {event.call})" if self._replay else ""), "cyan"
            )
        if not done:
            line.append(f"  {one_line(event.remark or event.result.text)}", "red")
        self.console.print(line, soft_wrap=True)
        for fact in event.result.facts:
            if isinstance(fact, Checked):
                self._line(f"    Checked: {', '.join(fact.checked)}.", "dim")
                for problem in fact.problems:
                    self._line(f"    ! {problem}", "yellow")

    def _mark(self, todos: Sequence[Todo]) -> None:
        changed, self._todos = [todo for todo in todos if todo not in self._todos], todos
        if not self._live and changed:
            self.console.print(self._steps(changed), soft_wrap=True)

    def _steps(self, todos: Sequence[Todo] | None = None) -> Text:
        marked = [(_STEP_MARKS[todo.status], one_line(todo.content)) for todo in todos or self._todos]
        return Text("\n").join(Text(f"{mark} {content}", style) for (mark, style), content in marked)

    def _progress(self) -> RenderableType:
        partial = Text(harmless(self._partial)).wrap(self.console, self.console.width)[-_LIVE_LINES:]
        self._spinner.update(text=Text("Working. Ctrl-C stops.", "dim"))
        return Group(*(partial if self._partial else ()), *([self._steps()] if self._todos else []), self._spinner)

    def _line(self, text: str, style: str = "") -> None:
        self.console.print(Text(harmless(text), style), soft_wrap=True)


def undo_line(report: e.UndoFinished) -> str:
    if report.conflict:
        return f'Could not {"redo" if report.redo else "undo"} "{report.summary}": {report.conflict}'
    in_trash = "".join(f"\n  {path} was too large to keep: it is in the system's trash." for path in report.in_trash)
    return f"{'Redone' if report.redo else 'Undone'}: {report.summary}.{in_trash}"


def _gist(arguments: str) -> str:
    """A call's first text argument says most about it."""
    with suppress(ValueError, AttributeError):
        return one_line(next((value for value in json.loads(arguments).values() if isinstance(value, str)), ""), 80)
    return ""


def _spent(total: UsageTotal) -> str:
    cost = money(total.cost) + (" and more at an unknown price" if total.cost is not None and total.unpriced else "")
    tokens = total.input_tokens + total.output_tokens  # Some servers count none.
    return f"{tokens:,} tokens · cost {cost}" if tokens else f"cost {cost}"
