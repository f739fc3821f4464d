import jsonschema
import pytest

from deskhand.mcp.schemas import mended

NODE = {"type": "object", "properties": {"name": {"type": "string"}, "child": {"$ref": "#/$defs/Node"}}}


def test_references_still_resolve_and_one_that_never_did_is_dropped():
    properties = {"tree": {"$ref": "#/$defs/Node"}, "lost": {"$ref": "#/$defs/Gone", "description": "Lost"}}
    far = {"far": {"$ref": "https://example.com/s.json"}, "$ref": {"type": "string"}}
    schema = mended({"type": "object", "properties": properties | far, "$defs": {"Node": NODE}})
    assert schema["properties"]["lost"] == {"description": "Lost"}
    assert schema["properties"]["far"] == {}
    assert schema["properties"]["$ref"] == {"type": "string"}
    jsonschema.validate({"tree": {"child": {"name": "leaf"}}, "lost": 1}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tree": {"child": {"child": {"name": 1}}}}, schema)


@pytest.mark.parametrize(
    ("schema", "properties", "required"),
    [
        ({}, [], None),
        ({"$ref": "#"}, [], None),
        ({"$ref": "#/$defs/Node", "$defs": {"Node": NODE | {"required": ["name"]}}}, ["name", "child"], ["name"]),
        ({"oneOf": [{"properties": {"a": {}}, "required": ["a"]}, {"properties": {"b": {}}}, True]}, ["a", "b"], None),
    ],
)
def test_the_top_is_always_one_plain_object(schema, properties, required):
    schema = mended(schema)
    assert (schema["type"], list(schema["properties"]), schema.get("required")) == ("object", properties, required)
    assert not {"$ref", "oneOf"} & schema.keys()


def test_a_list_says_what_it_holds_and_a_default_is_left_alone():
    schema = mended({"properties": {"tags": {"type": "array"}, "shape": {"default": {"type": "array"}}}})
    assert schema["properties"] == {"tags": {"type": "array", "items": {}}, "shape": {"default": {"type": "array"}}}
