"""A task as a file that needs no Deskhand to read."""

from collections.abc import Iterator, Sequence

from deskhand.core import events as e


def as_jsonl(events: Sequence[e.Event]) -> str:
    """The whole log, one event a line."""
    return "".join(event.model_dump_json() + "\n" for event in events)


def as_markdown(title: str, events: Sequence[e.Event]) -> str:
    """What was said and done."""
    return "\n\n".join([f"# {title}", *(block for event in events for block in _blocks(event))]) + "\n"


def _blocks(event: e.Event) -> Iterator[str]:
    match event:
        case e.TaskCreated(setup=setup):
            yield f"Task `{event.task}` in `{setup.folders[0].path}`, with `{setup.model}`, in {setup.mode} mode."
        case e.UserWrote():
            yield f"## You, {event.at:%Y-%m-%d %H:%M}"
            yield from filter(None, [event.text, *(f"Attached: {name}" for name in event.attachments)])
            yield "## Deskhand"
        case e.ModelReplied(reply=reply) if reply.text.strip():
            # A viewer would load a remote image by itself, and so tell its host whatever the address holds.
            yield reply.text.strip().replace("![", "!\\[").replace("<img", "&lt;img")
        case e.AskOpened(ask=ask):
            yield f"- **Asked:** {ask.summary}"
        case e.AskAnswered(answer=answer):
            yield f"- **{'Yes' if answer.approved else 'No'}**, from {event.by}. {answer.text}".rstrip()
        case e.CallFinished():
            effect = f" {event.preview.summary}." if event.preview else ""
            yield f"- `{event.tool}` ```` {event.arguments} ````: {event.outcome.replace('_', ' ')}.{effect}"
        case e.UndoFinished():
            yield f"- **{'Redo' if event.redo else 'Undo'}:** {event.conflict or event.summary}"
        case e.TurnEnded():
            yield from (f"> {line}" for line in [event.reason, *event.problems] if line)
            yield from (f"- **{artifact.title}:** `{artifact.path}`" for artifact in event.artifacts)
