"""What a released version stored opens whole. Each folder in `formats/` is a state folder's store, and its export."""

import json
import shutil
from pathlib import Path

import pytest

from deskhand.app import open_app
from deskhand.core.events import FORMAT
from deskhand.settings.home import Home
from tests.support.desk import assert_paired

FORMATS = Path(__file__).with_name("formats")


def holds(now, then):
    """Later versions may add fields, and may neither drop nor change one."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
async def test_a_stored_task_is_all_there(version, tmp_path):
    state = shutil.copytree(FORMATS / str(version), tmp_path / "state")
    (state / "key").write_text("0" * 64)
    exported = [json.loads(line) for line in (state / "log.jsonl").read_text(encoding="utf-8").splitlines()]
    async with open_app(Home(state)) as app:
        store, [task] = app.store, app.store.tasks.recent()
        assert holds([event.model_dump(mode="json") for event in store.log.read(task.id)], exported)
        assert [ask.tool for ask in store.inbox.waiting()] == ["delete_files"]
        assert (store.projects.get(task.project).name, len(store.grants.all())) == ("Sales", 2)
        assert [hit.task for hit in store.search.find("财务")] == [task.id]
        assert store.audit.verify()[0] > 10

        app.tasks.stop(task.id)
        stopped = await app.tasks.drive(task.id)
        assert [made.undone for made in stopped.applied.values()] == [False, False, True, False]
        assert_paired(stopped.history.view())
