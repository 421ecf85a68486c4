"""The manual's list of study file keys, made from the schema. `make schema` writes it."""

import json
from collections.abc import Iterator
from typing import Any

from evalcore.study.schema import study_model

Json = dict[str, Any]

_HEAD = """# Study file keys

Every key that the schema accepts. [Study file](study-file.md) says what they mean. `make schema`
writes this page. `[]` stands for an entry of a list, and `NAME` for a name of your own.

| Key | Values | Default |
|---|---|---|
"""
_KINDS = {"string": "text", "integer": "whole number", "boolean": "true or false"}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def _choices(node: Json, schema: Json) -> Iterator[Json]:
    for choice in node.get("anyOf") or node.get("oneOf") or ():
        yield from _choices(choice, schema)
    if "$ref" in node:
        yield from _choices(schema["$defs"][node["$ref"].rpartition("/")[2]], schema)
    elif node.get("type") not in (None, "null"):
        yield node


def _values(node: Json, schema: Json) -> str:
    def words(choice: Json) -> str:
        if listed := [choice["const"]] if "const" in choice else choice.get("enum"):
            return ", ".join(f"`{each}`" for each in listed)
        if choice["type"] == "array":
            return f"list of ({_values(choice.get('items', {}), schema)})"
        if choice["type"] == "object":
            each = choice.get("additionalProperties")
            return f"by name: {_values(each, schema)}" if each else "keys"
        bounds = [f"{sign} {choice[key]:,.10g}" for key, sign in _BOUNDS.items() if key in choice]
        return f"{_KINDS.get(choice['type'], choice['type'])} {' and '.join(bounds)}".strip()

    return " or ".join(dict.fromkeys(map(words, _choices(node, schema)))) or "any"


def _rows(node: Json, path: str, schema: Json) -> Iterator[str]:
    for choice in _choices(node, schema):
        if "items" in choice:
            yield from _rows(choice["items"], f"{path}[]", schema)
        if choice.get("additionalProperties"):
            yield from _rows(choice["additionalProperties"], f"{path}.NAME", schema)
        for key, inner in choice.get("properties", {}).items():
            name, given = f"{path}.{key}".lstrip("."), inner.get("default")
            blank = given in (None, []) or isinstance(given, dict)
            default = "" if blank else f"`{json.dumps(given).replace(chr(34), '')}`"
            default = "required" if key in choice.get("required", ()) else default
            yield f"| `{name}` | {_values(inner, schema)} | {default} |\n"
            yield from _rows(inner, name, schema)


def page() -> str:
    schema = study_model().model_json_schema()
    return _HEAD + "".join(_rows(schema, "", schema))


if __name__ == "__main__":
    print(page(), end="")
