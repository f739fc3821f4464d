"""Turns what tasks did into posts, minding who will read them.

A chat gets the answers to what it asked. What an approval would change, and why a task failed, go only to owners.
"""

from datetime import timedelta

from deskhand.app import App
from deskhand.channels.cards import buttons, card
from deskhand.channels.outbox import Outbox
from deskhand.channels.phrases import Phrase
from deskhand.core import events as e
from deskhand.core.asks import Ask, Question
from deskhand.core.automations import Alert
from deskhand.store.conversations import Conversation
from deskhand.store.tasks import TaskSummary

_SAME_SPELL = timedelta(hours=6)


class Newsdesk:
    def __init__(self, app: App, outbox: Outbox) -> None:
        self._store = app.store
        self._outbox = outbox

    def publish(self) -> None:
        store = self._store
        with store.database.transaction():
            for news in store.conversations.take_news():
                task = store.tasks.get(news.event.task)
                home = store.conversations.get(news.conversation) if news.conversation else None
                match news.event:
                    case e.AskOpened(ask=ask) if store.inbox.is_waiting(ask.id):
                        self._ask(ask, task, home)
                    case e.TurnEnded() as ended if home and task.lead is None:
                        self._ending(ended, task, home)
                    case e.Notice(alert=Alert() as alert) if alert.about != "waiting" and not self._is_old(alert, task):
                        for to in self._owners(task, None):
                            self._outbox.say(to, Phrase.ALERT, alert.name, alert.reason, task=task.id)

    def _is_old(self, alert: Alert, task: TaskSummary) -> bool:
        """A job that runs every five minutes with a dead key must not ring a phone all night."""
        match self._store.runs.with_the_one_before(task.id):
            case [run, before]:
                return before.alert == alert and run.due - before.due < _SAME_SPELL
            case _:
                return False

    def _ask(self, ask: Ask, task: TaskSummary, home: Conversation | None) -> None:
        owners = self._owners(task, home)
        if home and home not in owners:
            if isinstance(ask, Question):
                owners = [home]
            else:
                language = self._store.channels.get(home.channel).language
                phrase = Phrase.ASKED_DIRECTLY if owners else Phrase.ASKED_IN_INBOX
                self._outbox.write(home, phrase.said(language), task=task.id, ask=ask.id)
        for to in owners:
            language = self._store.channels.get(to.channel).language
            text = card(ask, task.title, language, own=to == home and task.lead is None)
            self._outbox.write(to, text, buttons=buttons(ask, language), task=task.id, ask=ask.id)

    def _ending(self, ended: e.TurnEnded, task: TaskSummary, home: Conversation) -> None:
        if ended.ending in ("failed", "limit"):
            owners = self._owners(task, home)
            for to in owners:
                self._outbox.say(to, Phrase.FAILED, task.title, ended.reason, task=task.id)
            if home not in owners:
                self._outbox.say(home, Phrase.UNFINISHED, task=task.id)
        elif ended.ending == "interrupted":
            self._outbox.say(home, Phrase.STOPPED, task=task.id)
        else:
            reply = self._reply(ended) or Phrase.DONE.said(self._store.channels.get(home.channel).language)
            files = list(dict.fromkeys(artifact.path for artifact in ended.artifacts))
            self._outbox.write(home, "\n\n".join([reply, *ended.problems]), files=files, task=task.id)

    def _owners(self, task: TaskSummary, home: Conversation | None) -> list[Conversation]:
        """Their direct chats. What is local only is not mirrored."""
        if home and any(
            member.owner and member.chat == home.chat for member in self._store.channels.get(home.channel).members
        ):
            return [home]
        return [
            self._store.conversations.open(channel.name, member.chat, direct=True)
            for channel in self._store.channels.all()
            if (channel.name == home.channel if home else channel.mirror and not task.setup.local_only)
            for member in channel.members
            if member.owner and member.chat
        ]

    def _reply(self, ended: e.TurnEnded) -> str:
        """A reply that was cut off and continued is several."""
        text, continued = "", False
        for event in self._store.log.read(ended.task):
            if isinstance(event, e.ModelReplied) and event.seq < ended.seq:
                text = (text if continued else "") + event.reply.text
                continued = event.reply.cut and not event.reply.calls
        return text.strip()
