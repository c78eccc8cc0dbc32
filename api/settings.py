"""One vocabulary of settings for flags, variables, `crossfoot.toml` and keyword arguments."""

import os
import re
import sys
import tomllib
from dataclasses import fields
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from ..agent.llm.budget import Limits
from ..findings import Criteria
from ..ledger import ROLES, ReadOptions

CLIENT_FILE = Path("crossfoot.toml")
# That file may arrive with a client's books, so it cannot choose where they go or what is loaded.
CLIENT_SETTINGS = (
    "map", "encoding", "date_order", "parties", "approval_limit", "period_end", "trivial",
    "watchlist",
)  # fmt: skip


class SettingsError(ValueError):
    """A setting is wrong. The message is one line that names it."""


def _several(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(";") if part.strip()]
    return [value] if isinstance(value, int | float | Decimal) else value


def _without_thousands_marks(value: object) -> object:
    grouped = isinstance(value, str) and re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", value)
    return str(value).replace(",", "") if grouped else value


def _columns_by_role(value: Any) -> object:
    if isinstance(value, dict):
        return {role: [to] if isinstance(to, str) else to for role, to in value.items()}
    roles: dict[str, list[str]] = {}
    pairs: Any = _several(value)
    for pair in pairs if isinstance(pairs, list | tuple) else [pairs]:
        role, equals, column = str(pair).partition("=")
        if not equals:
            raise ValueError("write it as ROLE=COLUMN")
        columns = roles.setdefault(role.strip().lower(), [])
        columns += [column.strip()] if column.strip() else []  # "vendor=" switches the role off
    return roles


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


Money = Annotated[Decimal, BeforeValidator(_without_thousands_marks), Field(ge=0, lt=10**15)]


class Settings(BaseModel, extra="forbid", frozen=True):
    """Fields are named as the flags are. Built directly, it ignores the environment."""

    map: Annotated[
        dict[str, list[str]], BeforeValidator(_columns_by_role), AfterValidator(_known_roles)
    ] = {}
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    parties: dict[str, str] = {}

    approval_limit: Annotated[list[Annotated[Money, Field(gt=0)]], BeforeValidator(_several)] = []
    period_end: Annotated[date | None, BeforeValidator(_written_as_a_date)] = None
    trivial: Money = Decimal(0)
    only: Annotated[list[str], BeforeValidator(_several)] = []
    max_findings: int | None = Field(default=None, ge=1)
    watchlist: FilePath | None = None
    embedding_model: str = Criteria().embedding_model
    embed_all: bool = False
    scam_weights: FilePath | None = None

    model: str | None = None
    base_url: str | None = Field(default=None, exclude=True, repr=False)  # may hold a password
    no_model: bool = False
    focus: str = ""
    review: int = Field(default=25, ge=0)
    timeout: float | None = Field(default=None, gt=0)
    case_requests: PositiveInt = Limits.case_requests
    case_tokens: PositiveInt = Limits.case_tokens
    case_seconds: PositiveFloat = Limits.case_seconds
    run_requests: PositiveInt = Limits.run_requests
    run_tokens: PositiveInt = Limits.run_tokens
    run_seconds: PositiveFloat = Limits.run_seconds
    parallel: PositiveInt = Limits.parallel

    out: Path | None = Field(default=None, exclude=True)

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(
            roles=self.map, encoding=self.encoding, date_order=self.date_order, parties=self.parties
        )

    @property
    def limits(self) -> Limits:
        return Limits(**{limit.name: getattr(self, limit.name) for limit in fields(Limits)})

    @property
    def criteria(self) -> Criteria:
        usual_cut = sys.maxsize if self.only else Criteria().max_findings
        return Criteria(
            approval_limits=tuple(sorted(set(self.approval_limit))),
            period_end=self.period_end,
            trivial=self.trivial,
            max_findings=self.max_findings or usual_cut,
            watchlist=self.watchlist,
            embedding_model=self.embedding_model,
            embed_all=self.embed_all,
            scam_weights=self.scam_weights,
        )


def load_settings(**given: object) -> Settings:
    """What is given, then `CROSSFOOT_*` variables, then the working folder's `crossfoot.toml`."""
    variables = {
        name: os.environ.get(f"CROSSFOOT_{name.upper()}") for name in Settings.model_fields
    }
    layers = [
        _layer(_client_file(), f"{CLIENT_FILE}: {{name}}"),
        _layer({name: text for name, text in variables.items() if text}, "CROSSFOOT_{upper}"),
        _layer({name: value for name, value in given.items() if value is not None}, "--{flag}"),
    ]
    values = {name: getattr(layer, name) for layer in layers for name in layer.model_fields_set}
    values["map"] = {role: columns for layer in layers for role, columns in layer.map.items()}
    return Settings(**values)


def _layer(values: dict[str, Any], origin: str) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        where = origin.format(name=name, upper=name.upper(), flag=name.replace("_", "-"))
        cause = error["msg"].removeprefix("Value error, ")
        if name == "period_end":
            cause = "write the date as YYYY-MM-DD"
        elif error["type"] == "decimal_parsing":
            cause = "write a plain number, such as 5000 or 4999.99"
        typed = error["input"]
        typed = " ".join(map(str, typed)) if isinstance(typed, tuple | list) else typed
        raise SettingsError(f"{where} {typed}: {cause}") from None


def _client_file() -> dict[str, Any]:
    try:
        values = tomllib.loads(CLIENT_FILE.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SettingsError(f"{CLIENT_FILE}: {error}") from None
    values = {name.replace("-", "_"): value for name, value in values.items()}
    for name in values:
        if name not in CLIENT_SETTINGS:
            raise SettingsError(
                f"{CLIENT_FILE} cannot set {name!r}; it holds only {', '.join(CLIENT_SETTINGS)}"
            )
    return values
