import os
import ssl

import pytest
import trustme

from deskhand.core.errors import DeskhandError
from deskhand.net.http import blocking_client
from deskhand.net.routes import proxy_for
from deskhand.settings.models import NetworkSettings
from tests.support.gateways import Bench
from tests.support.loopback import Http, Loopback
from tests.support.model_server import ModelServer
from tests.support.native_servers import AnthropicServer, GeminiServer, OllamaServer

SERVERS = {"chat": ModelServer, "anthropic": AnthropicServer, "gemini": GeminiServer, "ollama": OllamaServer}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def ask(tmp_path):
    bench = Bench(tmp_path)

    async def ask(api, origin, **network):
        url = f"{origin}/v1" if api == "chat" else origin
        bench.configure(network, providers={"mine": {"api": api, "base_url": url}})
        return (await bench.ask(model="mine:x")).text

    yield ask
    await bench.gateway.close()


@pytest.mark.parametrize("api", SERVERS)
async def test_loopback_skips_the_proxy_even_a_malformed_one(ask, monkeypatch, api):
    with Loopback(lambda _: Http(502)) as proxy, SERVERS[api]("Direct.") as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.origin)
        monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{proxy.port}")
        assert await ask(api, server.origin) == "Direct."
    assert not proxy.received


async def test_other_hosts_go_through_the_proxy(ask, monkeypatch):
    """The proxy is our own and answers by itself, so the name is never looked up."""
    with ModelServer("By proxy.") as proxy:
        proxy.path = r"http://models\.invalid/v1/chat/completions"
        monkeypatch.setenv("HTTP_PROXY", f"ann:secret@127.0.0.1:{proxy.port}")
        assert await ask("chat", "http://models.invalid") == "By proxy."
        assert proxy.received[0].headers["proxy-authorization"].startswith("Basic ")
        with pytest.raises(DeskhandError, match=r"proxy did not connect to models\.invalid: 404"):
            await ask("chat", "https://models.invalid", proxy=proxy.origin, retries=0)


@pytest.mark.parametrize(
    ("variables", "host", "chosen", "expected"),
    [
        ({"HTTPS_PROXY": "http://p:1"}, "a.example", None, "http://p:1"),
        ({"ALL_PROXY": "socks://p:1/"}, "a.example", None, "socks5://p:1/"),
        ({"HTTPS_PROXY": "http://p:1", "NO_PROXY": "b.test,.example"}, "a.example", None, None),
        ({"HTTPS_PROXY": "http://p:1"}, "a.example", "q:2", "http://q:2"),
        ({"HTTPS_PROXY": "http://p:1"}, "a.example", "", None),
        *(({}, host, "http://p:1", None) for host in ("LOCALHOST", "127.8.0.1", "::1")),
        ({}, "localhost.example", "http://p:1", "http://p:1"),
    ],
)
def test_which_proxy(monkeypatch, variables, host, chosen, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for("https", host, chosen) == expected


@pytest.mark.parametrize("value", ["socks4://ann:secret@p:1", "http://p:port", "http://", "http://[p"])
def test_a_bad_proxy_is_named_without_its_password(monkeypatch, value):
    monkeypatch.setenv("HTTPS_PROXY", value)
    with pytest.raises(DeskhandError, match="Set HTTPS_PROXY") as error:
        proxy_for("https", "a.example", None)
    assert "secret" not in str(error.value)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    """A server's TLS context, and the file of the authority that signed it."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(file := tmp_path_factory.mktemp("ca") / "company.pem")
    return context, file


@pytest.mark.parametrize("api", SERVERS)
async def test_a_company_certificate_works_once_it_is_trusted(ask, company, api):
    context, file = company
    with SERVERS[api]("Private.", tls=context) as server:
        with pytest.raises(DeskhandError, match=r"certificate of 127\.0\.0\.1 is not trusted.*network\.ca_file"):
            await ask(api, server.origin)
        assert await ask(api, server.origin, ca_file=file) == "Private."


def test_the_systems_certificates_stay_trusted_beside_the_file(company, tmp_path, monkeypatch):
    context, file = company
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    trustme.CA().cert_pem.write_to_path(other := tmp_path / "other.pem")
    with Loopback(lambda _: Http(204), tls=context) as server, blocking_client(NetworkSettings(ca_file=other)) as http:
        assert http.get(server.origin).status_code == 204


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), ("words", "not a PEM")])
@pytest.mark.parametrize("api", SERVERS)
async def test_an_unusable_certificate_file_is_named(ask, company, tmp_path, api, content, cause):
    if content:
        (tmp_path / "ca.pem").write_text(content)
    with SERVERS[api](tls=company[0]) as server, pytest.raises(DeskhandError, match=rf"ca\.pem .*{cause}"):
        await ask(api, server.origin, ca_file=tmp_path / "ca.pem")
