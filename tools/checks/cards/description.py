"""Words for a burst of foreign charges."""

from collections.abc import Sequence
from itertools import islice

from ....findings import Hit
from ....findings.wording import count, money
from ....ledger import Book, Row
from .visits import charged_in

NAMED = 3  # merchants of a burst


def describe(book: Book, bursts: Sequence[Row]) -> list[Hit]:
    columns = f"date, spend, currency, vendor, party, unit, category, {charged_in(book)} AS paid_in"
    rows = iter(book.rows([row for burst in bursts for row in burst.rows], columns))
    return [_hit(burst, list(islice(rows, len(burst.rows)))) for burst in bursts]


def _hit(burst: Row, charges: list[Row]) -> Hit:
    oddest, alone = charges[0], burst.merchants == 1
    card = oddest.unit or "this buyer"
    title = f"Burst of charges at {burst.merchants} merchants new to {card}"
    if burst.merchants < NAMED:
        title = f"Charges at {_merchant(oddest)} and one more merchant new to {card}"
    if alone:
        title = f"{_total(burst, charges)} at {_merchant(oddest)}, a merchant new to {card}"
    reasons = [
        _what(burst, charges, card),
        _unknown(burst),
        _usual(burst, card),
        _trade(burst, oddest, card),
        _currency(burst, oddest),
        _weekend(charges),
        f"Credits from other names match {burst.credits} of the amounts, as when a bank upholds "
        "a dispute."
        if burst.credits > 1
        else "",
    ]
    return Hit(
        rows=tuple(burst.rows),
        title=title,
        reasons=tuple(filter(None, reasons)),
        exposure=burst.exposure,
        currency=None if burst.exposure is None else oddest.currency,
        subject=oddest.party if alone else None,
        pattern=not alone,
    )


def _what(burst: Row, charges: list[Row], card: str) -> str:
    first, last = min(row.date for row in charges), max(row.date for row in charges)
    when = f"On {first}" if first == last else f"From {first} to {last}"
    made = f"{when} {card} had {count(len(charges), 'charge')}"
    if burst.merchants == 1:
        return f"{made} at {_merchant(charges[0])}, which it uses at no other time."
    total = "" if burst.exposure is None else f", {_total(burst, charges)} in all,"
    named = "; ".join(
        f"{_merchant(row)} ({money(row.spend, row.currency)})"
        for row in charges[: min(burst.merchants, NAMED)]
    )
    return f"{made}{total} at merchants that it uses at no other time. The oddest: {named}."


def _unknown(burst: Row) -> str:
    which = "this merchant" if burst.merchants == 1 else f"{burst.unknown_merchants} of them"
    return (
        f"In no other week does anyone in the book use {which}." if burst.unknown_merchants else ""
    )


def _usual(burst: Row, card: str) -> str:
    others = count(burst.other_merchants, "other merchant")
    return f"Over the whole book, {card} uses {others} so briefly."


def _trade(burst: Row, oddest: Row, card: str) -> str:
    if not oddest.category:
        return ""
    uses, alike = burst.oddest["card_uses"], burst.oddest["card_trade_uses"]
    return (
        f'{_merchant(oddest)} is in the category "{oddest.category}", which accounts for '
        f"{alike:,} of the {count(uses, 'visit')} that {card} made to merchants."
    )


def _currency(burst: Row, oddest: Row) -> str:
    if not (burst.oddest["abroad"] and oddest.paid_in):
        return ""
    return (
        f"{_merchant(oddest)} charged in {oddest.paid_in}, which the book sees in "
        f"{burst.oddest['paid_in_weeks']} of its {count(burst.oddest['book_weeks'], 'week')}."
    )


def _weekend(charges: list[Row]) -> str:
    number = sum(row.date.isoweekday() > 5 for row in charges)
    return f"{count(number, 'charge')} fell on a Saturday or Sunday." if number else ""


def _total(burst: Row, charges: list[Row]) -> str:
    return "Charges" if burst.exposure is None else money(burst.exposure, charges[0].currency)


def _merchant(charge: Row) -> str:
    return charge.vendor or charge.party
