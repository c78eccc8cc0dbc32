"""What a claim is, and which kinds can answer which findings."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from ....findings import Passage
from ....ledger import Book
from ...text import Prose

ClaimKind = Literal["refunded", "series", "rate", "parts", "quotation", "clause"]
FACTS = "row_id, date, amount, spend, currency, party, invoice_key, entry, id, account, description"
OWN_CHECK = "model"
# What the book itself can answer. Any other check, such as one about who did a thing, when or to
# whom, is answered by no credit, rhythm or memo.
REPEATS = frozenset({
    "doubled_lines", "duplicates", "extra_instalments", "quickened_pace", "repeated_batches",
    "reworked_amounts", "summed_bills",
})  # fmt: skip
SIZES = frozenset({
    "outliers", "round_sums", "slipped_decimals", "transposed_digits",
    "under_limit", "unusual_amounts",
})  # fmt: skip
PURPOSES = frozenset({
    "foreign_charges", "items", "miscoded_payments", "price_jumps", "raised_levels",
    "rare_accounts", "rare_pairs", "scams", "split_purchases", "watchlist", "wrong_account",
    "wrong_side", OWN_CHECK,
})  # fmt: skip
WORDINGS = frozenset({"foreign_charges", "items", "scams", OWN_CHECK})
CODINGS = frozenset({"miscoded_payments", "rare_accounts", "rare_pairs", "wrong_account"})
OWN_STORY = frozenset({"split_purchases", "under_limit", "watchlist"})  # a memo is the buyer's
COINCIDENCES = frozenset({"reworked_amounts", "summed_bills"})


class Claim(BaseModel):
    kind: ClaimKind
    rows: list[int] = Field(default=[], json_schema_extra={"maxItems": 10})
    quote: Prose = ""


@dataclass(frozen=True)
class Flagged:
    """What a claim has to explain."""

    rows: list[int]
    checks: tuple[str, ...] = ()
    exposure: Decimal | None = None


@dataclass(frozen=True)
class Proof:
    words: str  # written by code, for the reader
    rows: tuple[int, ...] = ()
    passage: Passage | None = None


class Unproven(Exception):
    """The message tells the model what the book shows instead."""


def kinds_for(book: Book, flagged: Flagged) -> list[ClaimKind]:
    """The claims that could explain this case."""
    is_of_money = bool(flagged.rows) and (REPEATS | SIZES | PURPOSES).issuperset(flagged.checks)
    is_of_money &= not any(map(book.is_reference, flagged.rows))
    has_amounts, first = is_of_money and book.has("amount"), flagged.checks[:1]
    has_memos = book.has("description") or book.has("text")
    possible: dict[ClaimKind, bool] = {
        "refunded": has_amounts,
        "series": has_amounts and book.has("date") and (REPEATS | SIZES).issuperset(first),
        "rate": has_amounts and bool(first) and COINCIDENCES.issuperset(first),
        "parts": has_amounts and len(flagged.rows) > 1 and REPEATS.issuperset(first),
        "quotation": is_of_money and has_memos and OWN_STORY.isdisjoint(flagged.checks),
        "clause": bool(book.documents),
    }
    return [kind for kind, is_possible in possible.items() if is_possible]
