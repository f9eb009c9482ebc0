"""Holds the client's types and arguments to the server's own schema."""

import inspect
import re
from collections.abc import Sequence
from datetime import datetime
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from somni import Somni, types

SCALARS = {str: "string", datetime: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}

ROUTES = {
    "inject": "post /v1/inject",
    "check": "post /v1/check",
    "feedback": "post /v1/feedback",
    "digest": "get /v1/digest",
    "add_note": "post /v1/notes",
    "get_note": "get /v1/notes/{id}",
    "edit_note": "patch /v1/notes/{id}",
    "revoke_note": "delete /v1/notes/{id}",
    "notes": "get /v1/notes",
    "note_versions": "get /v1/notes/{id}/versions",
    "sessions": "get /v1/sessions",
    "get_session": "get /v1/sessions/{session}",
    "put_scratchpad": "put /v1/scratchpads/{name}",
    "get_scratchpad": "get /v1/scratchpads/{name}",
    "delete_scratchpad": "delete /v1/scratchpads/{name}",
    "scratchpads": "get /v1/scratchpads",
    "dream": "post /v1/dreams",
    "get_dream": "get /v1/dreams/{id}",
    "dreams": "get /v1/dreams",
    "dream_changes": "get /v1/dreams/{id}/changes",
    "erase": "post /v1/erasures",
    "get_erasure": "get /v1/erasures/{id}",
}


@pytest.fixture(scope="module")
def api(url):
    with Somni(url) as client:
        return client.request("GET", "/openapi.json")


def choices(api, schema):
    """A schema as a list of plain alternatives."""
    if "$ref" in schema:
        return choices(api, api["components"]["schemas"][schema["$ref"].split("/")[-1]])
    if "allOf" in schema:
        return [merged([choice for part in schema["allOf"] for choice in choices(api, part)], set.union)]
    if isinstance(schema.get("type"), list):
        return [{**schema, "type": each} for each in schema["type"]]
    options = schema.get("anyOf") or schema.get("oneOf")
    return [choice for option in options for choice in choices(api, option)] if options else [schema]


def merged(objects, combine_required):
    names = {name for each in objects for name in each["properties"]}
    return {
        "type": "object",
        "properties": {
            name: {"anyOf": [each["properties"][name] for each in objects if name in each["properties"]]}
            for name in names
        },
        "required": combine_required(*(set(each.get("required", [])) for each in objects)),
    }


def assert_same(api, hint, schema, where):
    hints = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    options = choices(api, schema)
    # The list of formats grows, and the client does nothing by it.
    if hint in (Any, object) or where == "Receipt.format":
        return
    kinds = {kind_of(each) for each in hints}
    assert kinds == {option.get("type") for option in options}, where
    literals = {value for each in hints if get_origin(each) is Literal for value in get_args(each)}
    assert literals == {value for option in options for value in option.get("enum", []) if isinstance(value, str)}, (
        where
    )
    for option in options:
        for each in hints:
            if option["type"] == "array" == kind_of(each):
                assert_same(api, get_args(each)[0], option["items"], f"{where}[]")
    records = [each for each in hints if is_typeddict(each)]
    objects = [option for option in options if "properties" in option]
    if len(records) == 1:
        objects = [merged(objects, set.intersection)]
    for record, option in zip(records, objects if records else [], strict=True):
        fields = get_type_hints(record)
        assert set(fields) == set(option["properties"]), where
        assert record.__required_keys__ == set(option.get("required", [])), where
        for name, field in fields.items():
            assert_same(api, field, option["properties"][name], f"{where}.{name}")


def kind_of(hint):
    origin = get_origin(hint)
    return "string" if origin is Literal else "array" if origin in (list, Sequence) else SCALARS.get(hint, "object")


def json_of(part):
    return part["content"]["application/json"]["schema"]


def test_logs_and_receipts(api):
    for name in ["Log", "MessagesLog", "Receipt"]:
        assert_same(api, getattr(types, name), api["components"]["schemas"][name], name)


@pytest.mark.parametrize("method", ROUTES)
def test_a_call_takes_and_gives_what_its_route_does(api, method):
    verb, path = ROUTES[method].split()
    route = api["paths"][path][verb]
    hints = get_type_hints(inspect.unwrap(getattr(Somni, method)))

    given = hints.pop("return")
    answer = json_of(route["responses"][min(route["responses"])])
    if "page_size" in hints:
        page = get_args(get_args(given)[-1])[-1]
        assert_same(api, get_args(page)[0], answer["properties"]["items"], method)
    else:
        assert_same(api, get_args(given)[-1], answer, method)

    fields = {parameter["name"]: parameter["schema"] for parameter in route.get("parameters", [])}
    if "requestBody" in route:
        fields |= choices(api, json_of(route["requestBody"]))[0]["properties"]
    for name in hints.keys() - {"wait", "timeout", "page_size"}:
        field = "tag" if (method, name) == ("notes", "tags") else re.sub("_(.)", lambda at: at[1].upper(), name)
        assert field in fields
        if name != "input" and field != "tag":
            assert_same(api, hints[name] | None, {"anyOf": [fields[field], {"type": "null"}]}, f"{method}({name})")
