import subprocess

import pytest

from deskhand.documents.reading import Reader
from tests.support.machine import program


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("cache"))
    yield reader
    reader.close()


@pytest.fixture
def read(reader, tmp_path):
    """The lines of a path, or of a file made from a name and its content."""

    def read(path, content=None):
        if content is not None:
            path = tmp_path / path
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(reader.lines(path))

    return read


@pytest.fixture(scope="session")
def convert(tmp_path_factory):
    """A file as LibreOffice saves it in another format."""
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(path, suffix):
        command = [program("soffice"), profile, "--headless", "--convert-to", suffix, "--outdir", path.parent, path]
        subprocess.run(command, check=True, capture_output=True)
        return path.with_suffix(f".{suffix}")

    return convert
