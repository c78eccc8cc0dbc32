"""Read and write rules files."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...findings import Rule
from ...findings.atomic import replace_files
from ..contract import ToolError

EXAMPLE = Path(__file__).with_name("example.toml")


def read_rules(paths: Iterable[Path]) -> tuple[Rule, ...]:
    """Raises `ToolError`, with the file and the rule at fault."""
    rules: dict[str, Rule] = {}
    for path in paths:
        for rule in _parse(_text(path), path):
            if rules.setdefault(rule.name, rule) != rule:
                raise ToolError(f"{path}: another file also has a rule called {rule.name}")
    return tuple(rules.values())


def save_rule(path: Path, rule: Rule) -> None:
    """Add it to the end of the file, whose comments and other rules stay as they are."""
    text = _text(path) if path.exists() else ""
    if rule.name in [other.name for other in _parse(text, path)]:
        raise ToolError(f"{path} already has a rule called {rule.name}")
    longer = f"{text}\n{as_toml(rule)}".lstrip("\n")
    _parse(longer, path)
    replace_files({path: longer.encode()})


def as_toml(rule: Rule) -> str:
    import tomli_w

    fields = rule.model_dump(exclude={"name"}, exclude_defaults=True)
    fields["sql"] = fields.pop("sql")  # last, being the longest
    return tomli_w.dumps({"rule": {rule.name: fields}}, multiline_strings=True)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ToolError(f"{path}: save it as UTF-8, as TOML requires") from None


def _parse(text: str, path: Path) -> list[Rule]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ToolError(f"{path}: {error}") from None
    tables: Any = document.pop("rule", {})
    named = isinstance(tables, dict) and all(isinstance(each, dict) for each in tables.values())
    if document or not named:
        raise ToolError(f"{path}: start each rule with a line such as [rule.meal_cap]")
    return [_rule(name, fields, path) for name, fields in tables.items()]


def _rule(name: str, fields: dict[str, Any], path: Path) -> Rule:
    if isinstance(fields.get("priority"), str):
        fields["priority"] = fields["priority"].lower()
    try:
        return Rule.model_validate({"title": name, **fields, "name": name})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = error["loc"][0]
        cause = {
            "missing": f"it has no {key}",
            "extra_forbidden": f"{key} is none of title, sql, priority, source and needs",
            "string_pattern_mismatch": "use only letters, digits, _ and - in its name",
        }.get(error["type"], f"{key}: {error['msg']}")
        raise ToolError(f"{path}, rule {name}: {cause}") from None
