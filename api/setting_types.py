"""The kinds of value that a setting may have, each read as a user would type it."""

import os
import re
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, FilePath

from ..findings.ranking.weights import read_weights
from ..ledger import ROLES
from ..tools import ToolError
from ..tools.rules.files import read_rules


def _several(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(";") if part.strip()]
    return [value] if isinstance(value, int | float | Decimal | os.PathLike) else value


def _without_thousands_marks(value: object) -> object:
    grouped = isinstance(value, str) and re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", value)
    return str(value).replace(",", "") if grouped else value


def _lists_by_key(form: str, value: Any) -> object:
    """From a dict, or from pairs such as `amount=Net`."""
    if isinstance(value, dict):
        listed = {key: to if isinstance(to, list | tuple) else [to] for key, to in value.items()}
        return {key: [_as_text(each) for each in to] for key, to in listed.items()}
    lists: dict[str, list[str]] = {}
    pairs: Any = _several(value)
    for pair in pairs if isinstance(pairs, list | tuple) else [pairs]:
        key, equals, item = str(pair).partition("=")
        if not equals:
            raise ValueError(f"write it as {form}")
        items = lists.setdefault(key.strip().lower(), [])
        if item.strip():  # "vendor=" switches the role off
            items.append(item.strip())
    return lists


def _as_text(value: Any) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _known_roles(roles: dict[str, list[str]]) -> dict[str, list[str]]:
    if unknown := set(roles) - set(ROLES):
        raise ValueError(f"{min(unknown)} is not a role; choose from {', '.join(ROLES)}")
    return roles


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("there is no such encoding") from None
    return name


def _written_as_a_date(value: object) -> object:
    # Left to pydantic, 20241231 would be a count of seconds.
    return date.fromisoformat(str(value)) if isinstance(value, str | int) else value


def _two_dates(value: object) -> object:
    if not isinstance(value, str):
        return value
    start, dots, end = value.partition("..")
    if not dots or not (start or end):
        raise ValueError(PERIOD_FORM)
    return [_written_as_a_date(day.strip()) if day.strip() else None for day in (start, end)]


def _in_order(period: tuple[date | None, date | None]) -> tuple[date | None, date | None]:
    if period[0] and period[1] and period[0] > period[1]:
        raise ValueError(PERIOD_FORM)
    return period


def _exists(path: Path) -> Path:
    if not path.exists():
        raise ValueError("there is no such file or folder")
    return path


def _usable_rules(paths: list[Path]) -> list[Path]:
    try:
        read_rules(paths)
    except ToolError as error:
        raise ValueError(str(error)) from None
    return paths


def _usable_weights(path: Path) -> Path:
    try:
        read_weights(path)
    except ValueError:
        raise ValueError("it is not a weights file; `crossfoot fit` writes one") from None
    return path


PERIOD_FORM = "write it as START..END, such as 2025-01-01..2025-12-31"
Period = Annotated[
    tuple[date | None, date | None], BeforeValidator(_two_dates), AfterValidator(_in_order)
]
Money = Annotated[Decimal, BeforeValidator(_without_thousands_marks), Field(ge=0, lt=10**15)]
Roles = Annotated[
    dict[str, list[str]],
    BeforeValidator(partial(_lists_by_key, "ROLE=COLUMN")),
    AfterValidator(_known_roles),
]
FilesByTable = Annotated[
    dict[str, list[str]], BeforeValidator(partial(_lists_by_key, "TABLE=FILE"))
]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
Day = Annotated[date | None, BeforeValidator(_written_as_a_date)]
PositiveMoney = Annotated[Money, Field(gt=0)]
Sums = Annotated[list[PositiveMoney], BeforeValidator(_several)]
Names = Annotated[list[str], BeforeValidator(_several)]
Paths = Annotated[list[Annotated[Path, AfterValidator(_exists)]], BeforeValidator(_several)]
RulesFiles = Annotated[list[Path], BeforeValidator(_several), AfterValidator(_usable_rules)]
WeightsFile = Annotated[FilePath, AfterValidator(_usable_weights)]
