"""The innocent causes that a model may claim, each tested against the book."""

from collections.abc import Callable

from ....ledger import Book
from .kinds import OWN_CHECK, Claim, ClaimKind, Flagged, Proof, Unproven, kinds_for
from .money import rate, refunded, series
from .wording import clause, parts, quotation

__all__ = ["OWN_CHECK", "Claim", "Flagged", "Proof", "Unproven", "kinds_for", "prove"]

TESTS: dict[ClaimKind, Callable[[Claim, Book, Flagged], Proof]] = {
    "refunded": refunded,
    "series": series,
    "rate": rate,
    "parts": parts,
    "quotation": quotation,
    "clause": clause,
}


def prove(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    """Raises `Unproven` unless the book bears the claim out."""
    if claim.kind not in kinds_for(book, flagged):
        raise Unproven("that kind of claim cannot explain this case")
    return TESTS[claim.kind](claim, book, flagged)
