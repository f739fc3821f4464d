"""Events without the bulk that only a model or an undo needs, so that a long task opens quickly."""

from deskhand.core import events as e
from deskhand.core.results import Result

_SHOWN_CHARACTERS = 4_000


def brief(event: e.Event) -> e.Event:
    match event:
        case e.UserWrote():
            return event.model_copy(update={"pictures": (), "context": ""})
        case e.ModelReplied(reply=reply) if reply.private:
            return event.model_copy(update={"reply": reply.model_copy(update={"private": None})})
        case e.AskOpened():
            return event.model_copy(update={"held": event.held and _result(event.held)})
        case e.CallStarted():
            return event.model_copy(update={"applying": None})
        case e.CallFinished():
            return event.model_copy(update={"result": _result(event.result)})
        case _:
            return event


def _result(result: Result) -> Result:
    text = result.text if len(result.text) <= _SHOWN_CHARACTERS else result.text[:_SHOWN_CHARACTERS] + "\n…"
    return result.model_copy(update={"text": text, "pictures": (), "changes": None})
