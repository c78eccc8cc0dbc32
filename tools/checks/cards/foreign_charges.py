"""Charges that are foreign to their card or unit, alone or in a burst."""

from dataclasses import replace

from pydantic import Field

from ....findings import Criteria, Scorecard
from ....ledger import Book
from ...contract import Options, Result, check
from ..habit import best_candidates, measured
from .bursts import bursts
from .description import describe

TRAITS = {  # of each visit; a burst has their mean
    "foreign_currency": (0.5, "In a currency that this card seldom uses"),
    "foreign_trade": (1, "A kind of merchant that this card seldom uses"),
    "unknown_merchant": (0.5, "Nobody uses the merchant in any other week"),
    "at_weekend": (1.5, "At a weekend"),
    "charged_again": (1.5, "Several charges at a new merchant"),
    "online": (1, "Named like an online merchant"),
    "remote_trade": (1.5, "In a phone, digital or mail-order category"),
    "posted_late": (2.5, "Posted over a week after the purchase"),
}
FOREIGN = Scorecard(
    "foreign_charges",
    base=-1,
    factors={
        **TRAITS,
        "rare_currency": (1.5, "In a currency that the book seldom sees"),
        "new_merchants": (3, "Several merchants new to this card"),
        "burst": (0.5, "More new merchants at once than this card usually has"),
        "credited_back": (2, "Credits from elsewhere match the charges"),
    },
    money=0.1,
    crowding=-0.5,
)
NOISE = 3.5  # what scores less by the priors is no candidate
FEWEST_VENDORS, MOST_VENDORS = 4, 20  # in a burst that is not on a card; more is a payment run


class Bursts(Options):
    within_days: int = Field(default=10, ge=1, le=60, description="Longest burst")


@check(
    needs=("payments|transactions", "amount", "party", "date", "unit|category|original_currency"),
    aliases=("card_bursts",),
)
def foreign_charges(book: Book, options: Bursts, criteria: Criteria) -> Result:
    """Find charges that are foreign to their card or unit: at merchants that it uses at no other
    time, above all in a burst, in a rare currency or trade, online or at a weekend.

    Innocent explanation: a trip, an event or a new project.

    Next step: ask the cardholder for the receipts, and whether the card was lost or copied.
    """
    cards = _holds_cards(book)
    points = " + ".join(f"{prior} * {name}" for name, (prior, _) in FOREIGN.factors.items())
    sql = f"""FROM ({bursts(book, options.within_days, TRAITS)})
              WHERE {FOREIGN.base} + {points} >= {NOISE}"""
    if not cards:
        sql += f" AND merchants BETWEEN {FEWEST_VENDORS} AND {MOST_VENDORS}"
        sql += " AND merchants > other_merchants"
    kept, left_out = best_candidates(book, criteria, sql, scorecard=FOREIGN)
    hits = [
        measured(replace(hit, at_most="high" if cards else "low"), burst, FOREIGN)
        for burst, hit in zip(kept, describe(book, kept), strict=True)
    ]
    return Result(hits=hits, left_out=left_out)


def _holds_cards(book: Book) -> bool:
    """A department that pays invoices takes on new vendors far more readily than a card does."""
    if any("card" in column.lower() for column in book.units):
        return True
    return not book.has("invoice") and (book.has("category") or book.has("original_currency"))
