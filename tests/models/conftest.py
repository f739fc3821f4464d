import os

import pytest

from tests.support.gateways import Bench


@pytest.fixture
async def bench(tmp_path, monkeypatch):
    """Cloud SDKs get no credentials from the developer, and may not look for any at a metadata address."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "OLLAMA_", "ANTHROPIC_", "VERTEX_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    bench = Bench(tmp_path / "home")
    yield bench
    await bench.gateway.close()
