"""One vocabulary of settings for flags, variables, `crossfoot.toml` and keyword arguments."""

import os
import re
import sys
import tomllib
from dataclasses import fields
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from ..agent.llm.budget import Limits
from ..findings import Criteria
from ..findings.ranking.weights import read_weights
from ..ledger import ROLES, ReadOptions
from ..tools import ToolError
from ..tools.rules.files import read_rules

CLIENT_FILE = Path("crossfoot.toml")
# That file may arrive with a client's books, so it cannot choose where they go or what is loaded.
CLIENT_SETTINGS = (
    "map", "encoding", "date_order", "parties", "approval_limit", "period", "period_end",
    "trivial", "materiality", "watchlist", "rules",
)  # fmt: skip


Shape = TypeVar("Shape", bound=BaseModel)


class SettingsError(ValueError):
    """A setting is wrong. The message is one line that names it."""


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


class Settings(BaseModel, extra="forbid", frozen=True):
    """Fields are named as the flags are. Built directly, it ignores the environment."""

    map: Annotated[
        dict[str, list[str]],
        BeforeValidator(partial(_lists_by_key, "ROLE=COLUMN")),
        AfterValidator(_known_roles),
    ] = {}
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    parties: dict[str, str] = {}
    tables: Annotated[  # the flag is --as
        dict[str, list[str]], BeforeValidator(partial(_lists_by_key, "TABLE=FILE"))
    ] = {}
    period: Period | None = None

    approval_limit: Annotated[list[Annotated[Money, Field(gt=0)]], BeforeValidator(_several)] = []
    period_end: Annotated[date | None, BeforeValidator(_written_as_a_date)] = None
    trivial: Money = Decimal(0)
    materiality: Annotated[Money, Field(gt=0)] | None = None
    rules: Annotated[list[Path], BeforeValidator(_several), AfterValidator(_usable_rules)] = []
    documents: Annotated[
        list[Annotated[Path, AfterValidator(_exists)]], BeforeValidator(_several)
    ] = []
    weights: Annotated[FilePath, AfterValidator(_usable_weights)] | None = None
    only: Annotated[list[str], BeforeValidator(_several)] = []
    max_findings: int | None = Field(default=None, ge=1)
    watchlist: FilePath | None = None
    embedding_model: str = Criteria().embedding_model
    embed_all: bool = False
    scam_weights: FilePath | None = None

    base_model: str = Criteria().base_model
    adapter: DirectoryPath | None = None
    time_budget: PositiveFloat = Criteria().time_budget
    model: str | None = None
    base_url: str | None = Field(default=None, exclude=True, repr=False)  # may hold a password
    no_model: bool = False
    focus: str = ""
    review: int = Field(default=25, ge=0)
    sweep: bool = False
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
            roles=self.map,
            encoding=self.encoding,
            date_order=self.date_order,
            parties=self.parties,
            tables=self.tables,
            period=self.period,
            not_books=[*self.documents, *self.rules],
        )

    @property
    def limits(self) -> Limits:
        return Limits(**{limit.name: getattr(self, limit.name) for limit in fields(Limits)})

    @property
    def criteria(self) -> Criteria:
        usual_cut = sys.maxsize if self.only else Criteria().max_findings
        return Criteria(
            approval_limits=tuple(sorted(set(self.approval_limit))),
            period_end=self.period_end or (self.period[1] if self.period else None),
            materiality=self.materiality,
            rules=read_rules(self.rules),
            weights=self.weights,
            trivial=self.trivial,
            max_findings=self.max_findings or usual_cut,
            watchlist=self.watchlist,
            embedding_model=self.embedding_model,
            embed_all=self.embed_all,
            scam_weights=self.scam_weights,
            base_model=self.base_model,
            adapter=self.adapter,
            time_budget=self.time_budget,
            folder=self.out,
        )


def load_settings(**given: object) -> Settings:
    """What is given, then `CROSSFOOT_*` variables, then the working folder's `crossfoot.toml`."""
    variables = {
        name: os.environ.get(f"CROSSFOOT_{name.upper()}") for name in Settings.model_fields
    }
    layers = [
        validated(Settings, _client_file(), f"{CLIENT_FILE}: {{name}}"),
        validated(
            Settings, {name: text for name, text in variables.items() if text}, "CROSSFOOT_{upper}"
        ),
        validated(
            Settings,
            {name: value for name, value in given.items() if value is not None},
            "--{flag}",
        ),
    ]
    values = {name: getattr(layer, name) for layer in layers for name in layer.model_fields_set}
    values["map"] = {role: columns for layer in layers for role, columns in layer.map.items()}
    return Settings(**values)


def validated(shape: type[Shape], values: dict[str, Any], origin: str) -> Shape:
    """`origin` is how the user wrote a setting's name, for the message."""
    try:
        return shape(**values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        flag = "as" if name == "tables" else name.replace("_", "-")
        where = origin.format(name=name, upper=name.upper(), flag=flag)
        cause = error["msg"].removeprefix("Value error, ")
        if name == "period_end":
            cause = "write the date as YYYY-MM-DD"
        elif name == "period":
            cause = PERIOD_FORM
        elif name == "rules" and error["type"] == "value_error":  # it names its file
            raise SettingsError(f"{where} {cause}") from None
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
