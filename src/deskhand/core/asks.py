"""Anything that waits for a person, and the person's answer."""

from typing import Annotated, Literal

from pydantic import Field

from deskhand.core.changes import ChangeLine, Folder
from deskhand.core.effects import Effect
from deskhand.core.modes import Mode
from deskhand.core.policy import Verdict
from deskhand.core.values import Text, Value


class _Ask(Value):
    summary: Text
    # The runtime fills these in when it opens the ask.
    id: str = ""
    task: str = ""
    call: str = ""
    automation: Text | None = None
    """The name of the one whose run asks. A folder, or a yes for the task, then stands for its later runs too."""


class Approval(_Ask):
    kind: Literal["approval"] = "approval"
    tool: str
    arguments: Text
    """JSON. The user may answer with an edited copy."""
    verdict: Verdict
    effects: tuple[Effect, ...] = ()
    """What the call would do besides changing files."""
    changes: tuple[ChangeLine, ...] = ()
    notes: tuple[Text, ...] = ()


class Question(_Ask):
    kind: Literal["question"] = "question"
    options: tuple[Text, ...] = ()


class Plan(_Ask):
    kind: Literal["plan"] = "plan"
    plan: Text


class FolderRequest(_Ask):
    kind: Literal["folder"] = "folder"
    folder: Folder
    reason: Text


Ask = Annotated[Approval | Question | Plan | FolderRequest, Field(discriminator="kind")]


class Answer(Value):
    approved: bool
    text: Text = ""
    """The reply to a question, or a remark for the model, such as the reason for a denial."""
    arguments: Text | None = None
    """Approves the call with this JSON in place of its own arguments."""
    remember: Literal["task", "project"] | None = None
    """Also makes the grants that the approval offered."""
    mode: Mode | None = None
    """The mode in which an accepted plan is carried out. The default is craft."""


_YES = {"y", "yes", "approve", "allow", "ok", "是", "好", "同意", "批准", "允许"}
_NO = {"n", "no", "deny", "reject", "否", "不", "不同意", "拒绝"}


def answer_in_words(ask: Ask, text: str) -> Answer | None:
    """A typed reply. Only an exact yes or no decides an approval: anything else is neither."""
    text = text.strip()
    if isinstance(ask, Question):
        return Answer(approved=True, text=text) if text else None
    word = text.casefold().rstrip(".!。！")
    return Answer(approved=word in _YES) if word in _YES | _NO else None
