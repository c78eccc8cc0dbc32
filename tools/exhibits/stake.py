"""The money at stake in a list of findings, with no row counted twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...findings import Finding, Priority
from ...ledger import Book, Row

# A row id; a journal entry, whose two sides are the same money; or a finding with no rows.
Holder = int | str
Claims = list[tuple[Holder, Decimal]]


class Stakes:
    """Each exposure is laid on its finding's rows, most telling first. A row that several
    findings claim counts once, for the largest of their claims."""

    def __init__(self, book: Book, findings: Sequence[Finding]) -> None:
        priced = [finding for finding in findings if finding.exposure]
        # Kept, since a review asks again after every decision.
        known = book.once("claims", dict[tuple[str, Decimal | None], Claims])
        fresh = [finding for finding in priced if (finding.id, finding.exposure) not in known]
        row_ids = sorted({r for f in fresh for r in f.row_ids if not book.is_reference(r)})
        entry = "entry" if book.kind == "journal" else "NULL AS entry"
        found = book.rows(row_ids, f"row_id, amount, {entry}") if row_ids else []
        rows = {row.row_id: row for row in found}
        for finding in fresh:
            own = [rows[key] for key in finding.row_ids if key in rows]
            known[finding.id, finding.exposure] = list(_claims(finding, own))
        self._claims = [(finding, known[finding.id, finding.exposure]) for finding in priced]

    def total(self, *priorities: Priority) -> dict[str, Decimal]:
        """By currency, starting with the one that the most rows are in."""
        largest: dict[str, dict[Holder, Decimal]] = defaultdict(dict)
        for finding, claims in self._claims:
            if not priorities or finding.priority in priorities:
                held = largest[finding.currency or ""]
                for holder, claim in claims:
                    held[holder] = max(held.get(holder, claim), claim)
        order = sorted(largest, key=lambda currency: (-len(largest[currency]), currency))
        return {currency: sum(largest[currency].values(), Decimal(0)) for currency in order}

    def shares(self) -> dict[str, Decimal]:
        """By finding id, what each adds to those before it."""
        held: dict[Holder, Decimal] = defaultdict(Decimal)
        shares: dict[str, Decimal] = defaultdict(Decimal)
        for finding, claims in self._claims:
            for holder, claim in claims:
                shares[finding.id] += max(claim - held[holder], Decimal(0))
                held[holder] = max(held[holder], claim)
        return shares


def _claims(finding: Finding, rows: list[Row]) -> Iterator[tuple[Holder, Decimal]]:
    sides: dict[Holder, list[Decimal]] = defaultdict(lambda: [Decimal(0), Decimal(0)])
    if not rows:
        sides[finding.id] = [Decimal(0)]
    for row in rows:
        amount = row.amount or 0
        sides[row.entry or row.row_id][amount < 0] += abs(amount)
    left = abs(finding.exposure or Decimal(0))
    # An exposure can exceed its rows, as a failed balance assertion's does.
    excess = max(left - sum(map(max, sides.values())), Decimal(0))
    for holder, amounts in sides.items():
        claim = min(left, max(amounts) + excess)
        yield holder, claim
        left, excess = left - claim, Decimal(0)
        if not left:
            return
