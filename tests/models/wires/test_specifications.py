"""Our requests, checked against the makers' own types and published specifications."""

import gzip
import json

import pytest
import yaml
from jsonschema import Draft202012Validator
from pydantic import ConfigDict, TypeAdapter

from deskhand.core.messages import Reply, Usage, UserMessage
from tests.support.gateways import HELLO, answered, picture
from tests.support.machine import shared
from tests.support.model_server import Say, call


@pytest.fixture
def sent(bench, connect):
    """The body of a request whose history has every kind of part."""

    async def body(route, model=None):
        server = connect(route, Say("Looking.", [call("read_file", path="a")], "Hm"), "Done.")
        own = answered(await bench.ask(model=model), pictures=(picture(),), failed=True)
        foreign = Reply(text="Earlier.", usage=Usage(model="other:model"))
        await bench.ask(UserMessage(text="See", pictures=(picture(),)), foreign, HELLO, *own, HELLO, model=model)
        return server.requests[1]

    return body


def assert_survives(sent, checked):
    """Validation drops the keys that a type does not know, and the SDKs' `Iterable` fields validate only when read."""
    if isinstance(sent, dict):
        for key, value in sent.items():
            assert_survives(value, checked[key])
    elif isinstance(sent, list):
        for ours, theirs in zip(sent, checked, strict=True):
            assert_survives(ours, theirs)
    else:
        assert sent == checked


@pytest.mark.parametrize(
    ("route", "file", "schema"),
    [
        ("chat", "openai/openapi.json.gz", "CreateChatCompletionRequest"),
        ("responses", "openai/openapi.json.gz", "CreateResponse"),
        ("ollama", "ollama/openapi.yaml.gz", "ChatRequest"),
    ],
)
async def test_the_published_specification_accepts_it(sent, route, file, schema):
    text = gzip.decompress(shared(f"data/api-specs/{file}").read_bytes()).decode()
    # OpenAI's alternatives overlap, so that its own examples match more than one.
    text = text.replace('"oneOf"', '"anyOf"')
    components = (json.loads(text) if ".json" in file else yaml.safe_load(text))["components"]
    validator = Draft202012Validator({"$ref": f"#/components/schemas/{schema}", "components": components})
    body = await sent(route)
    validator.validate(body)
    assert not validator.is_valid(body | {"tools": [{"type": "function"}]})


async def test_anthropics_types_accept_it(sent):
    from anthropic.types.message_create_params import MessageCreateParamsStreaming

    body = await sent("anthropic", "anthropic:claude-sonnet-5")
    adapter = TypeAdapter(list[MessageCreateParamsStreaming], config=ConfigDict(arbitrary_types_allowed=True))
    assert body["thinking"] == {"type": "adaptive"}
    assert_survives([body], adapter.validate_python([body]))


async def test_googles_types_accept_it(sent):
    from google.genai import types

    body = await sent("gemini")
    assert set(body) == {"contents", "tools", "systemInstruction", "generationConfig"}
    for kind, values in [
        (types.Content, [*body["contents"], body["systemInstruction"]]),
        (types.Tool, body["tools"]),
        (types.GenerationConfig, [body["generationConfig"]]),
    ]:
        assert kind.model_config["extra"] == "forbid"
        for value in values:
            kind.model_validate_json(json.dumps(value))
