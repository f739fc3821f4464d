import pytest

from deskhand.sandbox.environment import login_path
from tests.support.model_server import call


@pytest.fixture(autouse=True)
def no_login_shell(monkeypatch):
    monkeypatch.delenv("SHELL", raising=False)
    login_path.cache_clear()
    yield
    login_path.cache_clear()


@pytest.fixture
def log(tmp_path):
    (path := tmp_path / "log").touch()
    return path


@pytest.fixture
def use(desk):
    """Has the model make one call in a new task, approves it if it asks, and gives what the model was told."""

    async def use(tool, /, **arguments):
        desk.model.script(call(tool, **arguments), "Done.")
        use.state = await desk.run()
        if use.state.open_ask:
            use.state = await desk.answer(use.state)
        return desk.results[-1]

    return use
