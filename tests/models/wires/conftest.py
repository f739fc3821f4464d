from contextlib import ExitStack

import pytest

from tests.support.model_server import ModelServer
from tests.support.native_servers import AnthropicServer, BedrockServer, GeminiServer, OllamaServer, ResponsesServer


class BedrockChatServer(ModelServer):
    path = "/openai/v1/chat/completions"


ROUTES = {
    "chat": (ModelServer, "openai:stand-in", "/v1", {}),
    "responses": (ResponsesServer, "openai:stand-in", "/v1", {"api": "responses"}),
    "anthropic": (AnthropicServer, "anthropic:stand-in", "", {}),
    "gemini": (GeminiServer, "gemini:stand-in", "", {}),
    "ollama": (OllamaServer, "ollama:stand-in", "", {}),
    "azure": (ResponsesServer, "azure:stand-in", "/", {}),
    "bedrock": (BedrockServer, "bedrock:us.anthropic.stand-in", "", {"region": "us-east-1"}),
    "bedrock-chat": (BedrockChatServer, "bedrock:stand-in", "", {"region": "us-east-1"}),
    "vertex": (GeminiServer, "vertex:stand-in", "", {"project": "p"}),
    "vertex-claude": (AnthropicServer, "vertex:claude-stand-in", "", {"project": "p"}),
}


@pytest.fixture
def connect(bench):
    """Starts the stand-in for a route and makes it the bench's model. A request that it refuses fails the test."""
    servers, providers = [], {}

    def start(route, *replies, network=None, **settings):
        kind, bench.model, path, extra = ROUTES[route]
        servers.append(server := stack.enter_context(kind(*replies)))
        chosen = {"base_url": server.origin + path, "api_key": "key-of-the-stand-in"} | extra | settings
        providers[bench.model.partition(":")[0]] = chosen
        bench.configure(network, providers=providers)
        return server

    with ExitStack() as stack:
        yield start
    assert not [violation for server in servers for violation in server.violations]


@pytest.fixture(params=ROUTES)
def route(request):
    return request.param
