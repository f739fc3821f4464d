"""A real process is killed at each commit of a chat job, and while the platform is taking each post."""

import asyncio
import itertools
import multiprocessing
import os
import shutil
import signal
import sys

import pytest

from deskhand.app import open_app
from deskhand.core import events as e
from deskhand.settings.home import Home
from tests.runtime.test_crashes import die_at_commit
from tests.support.bridge import bridged, settle_in
from tests.support.chat import until
from tests.support.desk import write_script
from tests.support.model_server import call
from tests.support.telegram import TelegramServer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these tests fork")

POSTS = ("Figures", "chart.png", "Posted the notes.", "notes.txt")
"""Two by `send_message`, which auto mode allows, and then the reply and its file."""


class Job:
    def __init__(self, root, telegram):
        self.root, self.telegram, self.folder = root, telegram, root / "work"
        self.folder.mkdir()
        for name in ("chart.png", "notes.txt"):
            (self.folder / name).write_bytes(b"data")
        send = call("send_message", target="sales team", text="Figures", files=["chart.png"])
        self.model = write_script(root / "script.json", send, "Posted [the notes](artifact:notes.txt).")
        self.open = lambda: open_app(Home(root / "state"))
        asyncio.run(self._set_up())

    async def _set_up(self):
        async with self.open() as app:
            app.home.config.write_text('mode = "auto"')
            await app.channels.add("telegram", self.telegram.values)
            async with bridged(app, self.folder, self.model):
                await settle_in(app, self.telegram)
                await until(lambda: not app.store.posts.interrupted("telegram"))
        shutil.copytree(self.root / "state", self.root / "fresh")

    async def _work(self):
        async with self.open() as app, bridged(app, self.folder, self.model):
            busy = "SELECT 1 FROM chat_news UNION SELECT 1 FROM chat_posts WHERE state IN ('due', 'sending')"
            store = app.store
            await until(lambda: [t.status for t in store.tasks.recent()] == ["done"] and not store.database.rows(busy))
            events = store.log.read(store.tasks.recent()[0].id)
            return events, store.posts.undelivered("telegram")

    def is_killed(self, before=lambda: None, at_post=None):
        """Runs the job afresh in a process that may die, and then to its end."""
        shutil.rmtree(self.root / "state")
        shutil.copytree(self.root / "fresh", self.root / "state")
        self.telegram.shown.clear()
        self.telegram.updates.clear()
        said = self.telegram.say("Post the figures to telegram:#sales-team")
        process = multiprocessing.get_context("fork").Process(target=lambda: (before(), asyncio.run(self._work())))
        self.telegram.on_show = lambda _: len(self.telegram.shown) == at_post and os.kill(process.pid, signal.SIGKILL)
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        self.telegram.on_show = lambda _: None
        self.telegram.push(said)
        self._check(*asyncio.run(self._work()))
        return process.exitcode != 0

    def _check(self, events, undelivered):
        arrived = [shown.text or shown.file[0] for shown in self.telegram.shown]
        assert arrived == [post for post in POSTS if post in arrived], "something arrived twice, or out of order"
        assert sum(isinstance(event, e.UserWrote) for event in events) == 1
        [outcome] = [event.outcome for event in events if isinstance(event, e.CallFinished)]
        assert outcome == "unknown" or {*POSTS[:2]} <= {*arrived}
        assert all(post in arrived or any(post in each.body for each in undelivered) for post in POSTS[2:])
        assert len(undelivered) <= 1


@pytest.fixture
def job(tmp_path):
    with TelegramServer() as telegram:
        yield Job(tmp_path, telegram)


def test_killed_at_any_commit_nothing_is_repeated_or_silently_lost(job):
    # Even numbers fall just after a commit, which leaves the same on disk as just before the next.
    survived = next(n for n in itertools.count(2, 2) if not job.is_killed(lambda n=n: die_at_commit(n)))
    assert survived > 30


def test_killed_while_the_platform_takes_a_post_it_is_not_sent_again(job):
    assert all(job.is_killed(at_post=number) for number in range(1, len(POSTS) + 1))
