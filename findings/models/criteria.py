"""What the user has told the checks about this client and this audit."""

from datetime import date
from decimal import Decimal
from pathlib import Path

from pydantic import BaseModel, Field

from .rule import Rule


class Criteria(BaseModel, frozen=True):
    """Set by the user alone. What a model may choose belongs in a tool's own options."""

    approval_limits: tuple[Decimal, ...] = ()
    period_end: date | None = None
    trivial: Decimal = Decimal(0)
    materiality: Decimal | None = None
    rules: tuple[Rule, ...] = ()
    max_findings: int = 2000
    weights: Path | None = None
    watchlist: Path | None = None
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    embed_all: bool = False
    scam_weights: Path | None = None
    base_model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    adapter: Path | None = None
    time_budget: float = 240  # seconds, for each check that runs a language model
    folder: Path | None = None  # of the outputs, where anything fitted to the book is kept
    # Hits on rows that the reviewer has decided on survive every cut.
    decided_rows: frozenset[int] = Field(default=frozenset(), exclude=True)
