"""How the items that a bank reconciliation leaves over are weighed and worded."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from .....findings import Hit, Priority, Scorecard
from .....findings.wording import money
from .clearing import Item

UNRECORDED_OUT = Scorecard("unrecorded_payments", base=7.5, crowding=-0.5)
UNRECORDED_IN = Scorecard("unrecorded_receipts", base=5)
UNBANKED = Scorecard(
    "unbanked_entries", base=5, factors={"money_in": (1.5, "Takings that never reached the bank")}
)
EXPECTED = Scorecard("expected_bank_items", base=2.5)


@dataclass(frozen=True)
class Wording:
    books: str
    currency: str | None

    def _money(self, cents: int) -> str:
        return money(Decimal(abs(cents)) / 100, self.currency)

    def _line(self, item: Item) -> str:
        text = f" ({item.text[:80]})" if item.text else ""
        return f"{self._money(item.cents)} on {date.fromordinal(item.day)}{text}"

    def _hit(self, items: list[Item], cents: int, title: str, reason: str, card: Scorecard) -> Hit:
        floor: Priority = "high" if card is UNRECORDED_OUT else "low"
        return Hit(
            rows=tuple(item.row_id for item in items),
            title=title,
            reasons=(reason,),
            scorecard=card,
            factors={"money_in": cents > 0} if card is UNBANKED else {},
            exposure=Decimal(abs(cents)).scaleb(-2),
            currency=self.currency,
            variety=card.name,
            at_least=floor,
        )

    def unrecorded(self, lines: list[Item], expected: bool) -> Hit:
        lines = sorted(lines, key=lambda line: (-abs(line.cents), line.row_id))
        cents = sum(line.cents for line in lines)
        moved = "left" if cents < 0 else "reached"
        title = f"{self._money(cents)} {moved} the bank and is not in the books"
        title += f": {lines[0].text[:50]}" if lines[0].text else ""
        shown = f"{len(lines):,} such lines, the largest " if len(lines) > 1 else ""
        reason = (
            f"The statement shows {shown}{self._line(lines[0])}. No row or batch of "
            f"{self.books} matches."
        )
        card = EXPECTED if expected else UNRECORDED_OUT if cents < 0 else UNRECORDED_IN
        return self._hit(lines, cents, title, reason, card)

    def unbanked(self, row: Item) -> Hit:
        what, moved = ("payment", "left") if row.cents < 0 else ("receipt", "reached")
        title = f"A {what} of {self._money(row.cents)} in the books never {moved} the bank"
        reason = f"The books show {self._line(row)}. No line or batch of the statement matches."
        return self._hit([row], row.cents, title, reason, UNBANKED)

    def altered(self, line: Item, rows: list[Item]) -> Hit:
        booked = sum(row.cents for row in rows)
        gap, day = line.cents - booked, date.fromordinal(rows[0].day)
        title = f"The bank shows {self._money(line.cents)} for {self._money(booked)} in the books"
        books = f"{len(rows):,} unmatched rows on {day}" if rows[1:] else self._line(rows[0])
        reason = f"The statement has {self._line(line)}, and the books have {books}."
        card = UNRECORDED_OUT if gap < 0 else UNRECORDED_IN
        return self._hit([line, *rows], gap, title, reason, card)
