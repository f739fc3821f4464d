import pytest

from deskhand.documents.cache import Cache
from deskhand.documents.tables import engine, sources


@pytest.fixture
def ask(tmp_path):
    """Run a query over the files in tmp_path, in this process, which spares each test the start of a worker."""

    def run(sql, save_as=None):
        scratch = tmp_path / "scratch"
        scratch.mkdir(exist_ok=True)
        files = {source: {name: tmp_path / name for name in source.names} for source in sources.rewrite(sql)[1]}
        return engine.answer(sql, files, scratch, Cache(tmp_path / "cache"), 500, 1000, save_as)

    return run


@pytest.fixture
def read(tmp_path, ask):
    """All of a delimited file with this text."""

    def run(text, options="", encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return ask(f"FROM read_csv('t.csv', {options})")

    return run
