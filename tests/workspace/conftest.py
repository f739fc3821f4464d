import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.tools import bench  # noqa: F401


@pytest.fixture(autouse=True)
def no_flushing(monkeypatch):
    """Flushing guards against a power cut, which no test stages, and would take most of the time."""
    monkeypatch.setattr("os.fsync", lambda handle: None)


@pytest.fixture
def other_device(tmp_path):
    shared_memory = Path("/dev/shm")
    if not shared_memory.is_dir() or shared_memory.stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system to move files to")
    folder = Path(tempfile.mkdtemp(dir=shared_memory))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def trash(tmp_path, monkeypatch):
    """A folder in place of the system's trash."""
    folder = tmp_path / "trash"
    folder.mkdir()
    monkeypatch.setattr("send2trash.send2trash", lambda path: shutil.move(path, tempfile.mkdtemp(dir=folder)))
    return folder
