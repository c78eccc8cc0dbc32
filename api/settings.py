"""One vocabulary of settings for flags, variables, `crossfoot.toml` and keyword arguments."""

import os
import sys
import tomllib
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    DirectoryPath,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from ..agent.llm.budget import Limits
from ..findings import Criteria
from ..ledger import ReadOptions
from ..tools.rules.files import read_rules
from .setting_types import (
    PERIOD_FORM,
    Day,
    Encoding,
    FilesByTable,
    Money,
    Names,
    Paths,
    Period,
    PositiveMoney,
    Roles,
    RulesFiles,
    Sums,
    WeightsFile,
)

CLIENT_FILE = Path("crossfoot.toml")
# That file may arrive with a client's books, so it cannot choose where they go or what is loaded.
CLIENT_SETTINGS = (
    "map", "encoding", "date_order", "parties", "approval_limit", "period", "period_end",
    "trivial", "materiality", "watchlist", "rules", "each",
)  # fmt: skip


Shape = TypeVar("Shape", bound=BaseModel)


class SettingsError(ValueError):
    """A setting is wrong. The message is one line that names it."""


class Settings(BaseModel, extra="forbid", frozen=True):
    """Fields are named as the flags are. Built directly, it ignores the environment."""

    map: Roles = {}
    encoding: Encoding | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    parties: dict[str, str] = {}
    tables: FilesByTable = {}  # the flag is --as
    period: Period | None = None
    each: str | None = None
    cluster: str | None = None

    approval_limit: Sums = []
    period_end: Day = None
    trivial: Money = Decimal(0)
    materiality: PositiveMoney | None = None
    rules: RulesFiles = []
    documents: Paths = []
    weights: WeightsFile | None = None
    only: Names = []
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
            each=self.each,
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
