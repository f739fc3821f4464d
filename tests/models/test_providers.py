import pytest

from deskhand.core.errors import DeskhandError
from deskhand.models.profiles import family_of
from deskhand.models.providers import Providers, presets


def endpoint(bench, name):
    bench.vault.refresh()
    providers = Providers(bench.settings, bench.vault)
    return providers.endpoint(providers.named(name))


@pytest.mark.parametrize(
    ("model", "providers", "advice"),
    [
        ("gpt-5", {}, "Write provider:model"),
        ("openai:", {}, "Write provider:model"),
        ("antropic:x", {}, "Did you mean anthropic"),
        ("anthropic:x", {}, "set ANTHROPIC_API_KEY or run `deskhand models key anthropic`"),
        ("local:", {}, "deskhand models download"),
        ("local:absent.gguf", {}, "no model file"),
        ("mine:x", {"mine": {}}, "providers.mine.base_url"),
        ("mine:x", {"mine": {"base_url": "example.com"}}, "not a web address"),
        ("mine:x", {"mine": {"base_url": "http://a", "api_key": "${UNSET_KEY}"}}, "UNSET_KEY} is not set"),
        ("kimi:x", {"kimi": {"api_key": "k", "region": "mars"}}, "Choose cn"),
        ("kimi:x", {"kimi": {"api_key": "sk-密钥"}}, "cannot be sent"),
        ("azure:x", {"azure": {"api_key": "k"}}, "AZURE_OPENAI_ENDPOINT"),
        ("bedrock:x", {}, "AWS_REGION"),
        ("vertex:x", {}, "GOOGLE_CLOUD_PROJECT"),
    ],
)
def test_check_says_what_to_do(bench, model, providers, advice):
    bench.configure(providers=providers)
    with pytest.raises(DeskhandError, match=advice):
        bench.gateway.check(model)


@pytest.mark.parametrize(
    ("name", "variables", "api", "url"),
    [
        ("openai", {"OPENAI_API_KEY": "k"}, "responses", "https://api.openai.com/v1"),
        ("openai", {"OPENAI_BASE_URL": "http://a/v1/chat/completions/ "}, "chat", "http://a/v1"),
        ("ollama", {"OLLAMA_HOST": "0.0.0.0"}, "ollama", "http://127.0.0.1:11434"),
        ("ollama", {"OLLAMA_HOST": "box:9"}, "ollama", "http://box:9"),
        (
            "azure",
            {"AZURE_OPENAI_ENDPOINT": "https://a/openai/deployments/d?v=1", "AZURE_OPENAI_API_KEY": "k"},
            "responses",
            "https://a/openai/v1",
        ),
    ],
)
def test_addresses_as_people_write_them(bench, monkeypatch, name, variables, api, url):
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    assert (endpoint(bench, name).api, endpoint(bench, name).url) == (api, url)


def test_a_region_picks_its_address(bench):
    bench.configure(providers={"qwen": {"region": "cn", "api_key": " k\n"}})
    assert (endpoint(bench, "qwen").host, endpoint(bench, "qwen").key) == ("dashscope.aliyuncs.com", "k")


def test_a_key_saved_by_another_process_is_found(bench):
    bench.home.root.mkdir()
    (bench.home.root / ".env").write_text("XAI_API_KEY=from-the-file")
    bench.gateway.check("XAI:grok")
    assert bench.vault.get("XAI_API_KEY") == "from-the-file"


def test_the_default_model(bench):
    assert bench.gateway.default() is None
    bench.home.models.mkdir(parents=True)
    bench.gateway.catalog.built_in().path.touch()
    assert bench.gateway.default() == "local:"
    bench.gateway.catalog.save_key("deepseek", "k")
    assert bench.gateway.default() == f"deepseek:{presets()['deepseek'].model}"
    bench.configure(model="ollama:qwen3")
    assert bench.gateway.default() == "ollama:qwen3"


@pytest.mark.parametrize("provider", [each for each in presets().values() if each.model], ids=lambda each: each.name)
def test_each_suggested_model_is_known(bench, provider):
    bench.gateway.catalog.save_key(provider.name, "k")
    profile = bench.gateway.profile(f"{provider.name}:{provider.model}")
    assert family_of(provider.model).good_at_tools
    assert not profile.local
    assert profile.window or provider.name in ("qwen", "mistral")


def test_profiles(bench):
    bench.configure(models={"ollama:small": {"window": 8000, "vision": False}})
    small = bench.gateway.profile("ollama:small")
    assert (small.window, small.max_output, small.vision, small.local) == (8000, 2000, False, True)
    assert bench.gateway.profile("lmstudio:anything").window is None
    assert not bench.gateway.profile("ollama:gpt-oss:120b-cloud").local
    assert bench.gateway.profile("ollama:qwen3-vl:8b").vision
    assert not bench.gateway.profile("vllm:qwen3-32b").vision


async def test_a_profile_is_kept_until_a_secret_changes(desk):
    models = desk.app.models
    assert models.profile(desk.model.model) is models.profile(desk.model.model)
    assert models.profile(desk.model.model).local
    desk.app.vault.save("OPENAI_BASE_URL", "https://models.example.com/v1")
    assert not models.profile(desk.model.model).local
