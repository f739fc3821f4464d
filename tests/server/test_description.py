"""Requests generated from the OpenAPI description never meet a server error."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error

TAGS = {"session", "tasks", "events", "inbox", "files", "folders", "projects", "activity", "settings", "setup"}
"""A router is sent requests only once somebody has made sure that they stay within the test."""
LEFT_OUT = {
    "list_models",
    "try_model",
    "change_provider",
    "choose_models",
    "preview_source",
    "search_web",
    "sign_browser_in",
    "connect_model",
    "find_servers",
    "start_download",
    "open_file",
    "start_tour",
}
"""Operations that call a vendor, look at local ports, open a program, or are slow and take no input."""
PATH_FIELDS = {"cwd", "path", "parent"}


def confined(value, served):
    """Whatever is generated, a path stays under the test's folder and a model is the stand-in."""
    if isinstance(value, list):
        return [confined(item, served) for item in value]
    if not isinstance(value, dict):
        return value
    inside = {name: confined(item, served) for name, item in value.items()}
    for name in PATH_FIELDS & value.keys():
        inside[name] = f"{served.folder}/{str(value[name]).replace('..', '')}"
    return inside | ({"model": served.model} if isinstance(value.get("model"), str) else {})


def test_no_request_meets_a_server_error(served, model_server):
    model_server.always = "Done."
    served.wait(task := served.start_task("Go"), "done")
    schema = schemathesis.openapi.from_dict(served.http.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert {operation.definition.raw["operationId"] for operation in operations} > LEFT_OUT

    for operation in sorted(operations, key=lambda operation: operation.method.lower() == "delete"):
        if operation.definition.raw["operationId"] in LEFT_OUT or not TAGS & set(operation.tags or ()):
            continue

        @given(case=operation.as_strategy())
        @settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        def send(case):
            case.body, case.query = confined(case.body, served), confined(case.query, served)
            if "task" in (case.path_parameters or {}):
                case.path_parameters["task"] = task
            headers = {"Authorization": f"Bearer {served.token}"}
            case.call_and_validate(base_url=served.url, headers=headers, checks=[not_a_server_error])

        send()
