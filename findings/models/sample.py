"""An audit sample: its plan, its items, and what the audited values imply."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

Method = Literal["monetary", "random", "stratified"]
Outcome = Literal["incomplete", "acceptable", "not acceptable"]


class SamplePlan(BaseModel, frozen=True):
    materiality: Decimal  # the tolerable misstatement
    expected: Decimal = Decimal(0)
    confidence: float = 0.95
    method: Method = "monetary"
    seed: int
    credits: bool = False  # sample the credits, in place of the payments or debits
    account: str | None = None
    currency: str | None = None


class Group(BaseModel, frozen=True):
    name: str
    rows: int
    total: Decimal | None
    currency: str | None = None


class Item(BaseModel, frozen=True):
    file: str
    sheet: str | None = Field(default=None, exclude_if=lambda sheet: sheet is None)
    line: int
    amount: Decimal  # always positive
    chance: float  # of being selected; 1 for an item that was sure to be
    day: date | None = Field(default=None, serialization_alias="date")
    party: str | None = None
    account: str | None = None
    reference: str | None = None
    description: str | None = None
    audited: Decimal | None = None


class Evaluation(BaseModel, frozen=True):
    outcome: Outcome
    conclusion: str
    audited: int
    known: Decimal = Decimal(0)  # overstatement found in the items
    projected: Decimal | None = None
    upper_bound: Decimal | None = None
    projected_understatement: Decimal | None = None  # never netted against the rest


class Sample(BaseModel, frozen=True):
    version: Literal[1] = 1
    size: int  # sampling units, of which a large item takes several
    interval: Decimal
    plan: SamplePlan
    population: Group
    left_out: list[Group]
    items: list[Item]
    large_credits: list[Item]  # left out, but large enough to test on their own
    evaluation: Evaluation | None = None
