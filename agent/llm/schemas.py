"""JSON Schema for a model: for tools as short as will do, for replies as strict servers ask."""

from typing import Any

from pydantic import BaseModel, ValidationError

Schema = dict[str, Any]


def tool_spec(name: str, purpose: str, parameters: Schema) -> Schema:
    first_sentence = purpose.partition(". ")[0].rstrip(".") + "."
    function = {"name": name, "description": first_sentence, "parameters": parameters}
    return {"type": "function", "function": function}


def argument_schema(options: type[BaseModel]) -> Schema:
    schema = options.model_json_schema()
    return _each(schema, schema, strict=False)


def reply_schema(shape: type[BaseModel]) -> Schema:
    schema = shape.model_json_schema()
    return {"title": shape.__name__} | _each(schema, schema, strict=True)


def describe_invalid(invalid: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, error['loc'])) or 'the reply'}: {error['msg']}"
        for error in invalid.errors()[:4]
    )


def _each(part: Schema, root: Schema, strict: bool) -> Schema:
    """References are written out, since not every server's grammar follows them."""
    if "$ref" in part:
        part = root["$defs"][part["$ref"].rpartition("/")[2]] | part
    choices = [choice for choice in part.get("anyOf", []) if strict or choice.get("type") != "null"]
    if len(choices) == 1:
        part = choices[0] | part
    kept = ["type", "description", "enum", "const"]
    kept += ["minItems", "maxItems"] if strict else ["format"]
    schema = {key: part[key] for key in kept if key in part}
    if len(choices) > 1:
        schema["anyOf"] = [_each(choice, root, strict) for choice in choices]
    if "items" in part:
        schema["items"] = _each(part["items"], root, strict)
    if "properties" in part:
        fields = {name: _each(field, root, strict) for name, field in part["properties"].items()}
        schema = {"type": "object", "properties": fields}
        if strict:
            schema |= {"required": list(fields), "additionalProperties": False}
        elif "required" in part:
            schema["required"] = part["required"]
    return schema
