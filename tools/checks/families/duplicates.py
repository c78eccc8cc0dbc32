"""One bill paid or booked twice."""

from pydantic import Field

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book
from ...contract import Options, Result, check
from ..candidates import BILLS, Candidate, in_any_book, name_of, on, payment_hits, together
from .repeat_cases import repeat_cases

_LONGEST_GAP = 100  # days, with no invoice number to match
_ANY_REPEAT = {
    "rarity": (1, "This payee's amounts seldom repeat in this way"),
    "habit": (-0.5, "The payee has other repeats"),
    "other_details": (-1, "The two are coded or described differently"),
    "recurs": (-2, "The payee is often paid this amount"),
    "tariff": (-1, "Other payees charge this amount too"),
    "whole_months": (-1.5, "They are whole months apart"),
}
_NO_NUMBER = {
    "exact": (0.5, "The number of digits that match"),
    "apart": (-1, "The time between them"),
    "other_invoice": (-3, "Their invoice numbers differ"),
    "rerun": (-1, "Other amounts repeat on the same dates"),
}
SAME_INVOICE = in_any_book(
    Scorecard(
        "same_invoice",
        base=3.5,
        factors=_ANY_REPEAT
        | {
            "altered": (0, "The invoice number is altered"),
            "similar": (-1, "The invoice numbers differ in a digit"),
            "vague": (-1, "The invoice number is a date or a standing reference"),
            "renamed": (0, "They went to two vendor records"),
            "due": (-2, "The payment was due in a series"),
            "whole_months": (-1, "They are whole months apart"),
            "recurs": (-1, "The payee is often paid this amount"),
            "tariff": (-0.5, "Other payees charge this amount too"),
        },
        money=0.75,
        matter="repeat",
    )
)
SAME_AMOUNT = in_any_book(
    Scorecard(
        "same_amount",
        base=3.5,
        factors=_ANY_REPEAT
        | _NO_NUMBER
        | {
            "same_day": (-0.5, "They are on one day, as two like items often are"),
            "few_digits": (-1.5, "The amount has only a digit or two, as set prices do"),
            "thrice": (1, "There are more than two"),
            "busy_day": (-1, "The payee has many bills that day"),
            "one_document": (-2, "They are lines of one document"),
        },
        money=0.5,
        matter="repeat",
    )
)
SECOND_RECORD = in_any_book(
    Scorecard(
        "second_record",
        base=3.5,
        factors=_ANY_REPEAT | _NO_NUMBER | {"record_in_use": (-2, "Both records are in use")},
        matter="repeat",
    )
)
OTHER_VENDOR = in_any_book(
    Scorecard(
        "other_vendor",
        base=1,
        factors={
            "rarity": _ANY_REPEAT["rarity"],
            "exact": (1, "The number of digits that match"),
            "other_details": (-2, "The two are coded or described differently"),
            "rare_coding": (0.5, "They share an uncommon account"),
            "apart": (-1, "The time between them"),
            "other_invoice": _NO_NUMBER["other_invoice"],
        },
        matter="repeat",
    )
)


class Repeats(Options):
    within_days: int = Field(
        default=24,
        ge=0,
        description="Longest gap, for a seldom-paid vendor with no invoice number to match",
    )


@check(needs=(*BILLS, "party|description|invoice|account"), aliases=("booked_twice",))
def duplicates(book: Book, options: Repeats, criteria: Criteria) -> Result:
    """Find a bill paid or booked twice. It may have the same or an altered invoice number, be days
    or months apart, or go to a variant name, a second vendor number or the wrong vendor. Repeats
    that were refunded, or that fall due in a series, are left out.

    Innocent explanation: two real orders at one price, or a failed payment sent again.

    Next step: ask for the invoice behind each payment, and for the vendor's statement.
    """
    near = f"""NOT by_invoice AND (days <= 1 OR renamed AND record_in_use = 0) AND (
        gap <= {options.within_days} OR gap <= {_LONGEST_GAP} AND (
            amounts >= 8 OR renamed OR times = 2 AND digits > 3 AND NOT whole_months))"""
    kinds = [
        (SAME_INVOICE, "by_invoice AND NOT astray", _describe),
        (SAME_AMOUNT, f"{near} AND NOT renamed AND (times <= 6 OR gap = 0)", _describe),
        (SECOND_RECORD, f"{near} AND renamed AND NOT astray", _describe),
        (OTHER_VENDOR, "astray AND NOT other_invoice", _describe_astray),
    ]
    table = repeat_cases(book)
    return together(
        *(
            payment_hits(book, criteria, f"FROM {table} WHERE {which}", describe, scorecard=card)
            for card, which, describe in kinds
        )
    )


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    amount = case.money(facts.exposure / (facts.copies - 1))
    more = facts.times > facts.copies  # the amount occurs outside these rows too
    times = "twice" if facts.copies == 2 else f"{facts.copies:,} times"
    days = dict.fromkeys(on(row) for row in (earlier, later) if row.date)
    when = (" and again" if facts.copies == 2 else " at first and last").join(days)
    if facts.copies > 2 and len(days) == 2:
        when = f" between {earlier.date} and {later.date}"
    how = ""
    if facts.evidence in ("same invoice", "altered invoice"):
        numbers = dict.fromkeys((earlier.invoice, later.invoice))
        how = f" on invoice{'s' if len(numbers) > 1 else ''} {' and '.join(numbers)}"
    repeated = "again" if more and not how else times
    others = count(facts.history, "other amount")
    return case.hit(
        f"{amount} {case.paid} {repeated} {case.to.removesuffix(case.payee)}{name_of(earlier)}{how}"
        + (", under two vendor records" if facts.renamed else ""),
        f"{amount}{f' in {facts.lines} lines' if facts.lines > 1 else ''} was {case.paid}"
        f"{'' if more and len(days) == facts.copies else ' ' + times}"
        f"{',' if 'again' in when and not more else ''}{when}.",
        _evidence(case),
        _names(case) if facts.renamed else "",
        f"The payee has {case.payments(facts.times)} of {case.money(facts.spend)}." if more else "",
        "The invoice has other lines, so these may be two like items." if facts.itemised else "",
        "They are lines of one document." if facts.one_document else "",
        "They recur like instalments." if facts.instalments else "",
        f"Of this payee's {others}, {f'{facts.alike:,}' if facts.alike else 'none'} "
        "repeated in this way."
        if facts.history >= max(facts.alike, 1)
        else "",
        f"The payee has only {count(facts.credits, 'credit')} of this amount."
        if facts.refunds and facts.credits == facts.refunds
        else case.no_credit(),
        at_most="low" if facts.itemised or facts.instalments else "high",
    )


def _describe_astray(case: Candidate) -> Hit:
    later, earlier = case.first, case.last
    amount = case.money(later.spend)
    return case.hit(
        f"{amount} {case.paid} to both {name_of(earlier)} and {name_of(later)}",
        f"{amount} went to {name_of(earlier)}{on(earlier)} and to {name_of(later)}{on(later)}. "
        "Nobody else was paid this amount, so one bill may have gone to the wrong vendor.",
        _evidence(case),
        case.no_credit(),
    )


def _evidence(case: Candidate) -> str:
    later, earlier = case.first, case.last
    if case.facts.evidence != "no invoice" and later.invoice and earlier.invoice:
        if later.invoice == earlier.invoice:
            which = "Each carries" if len(case.facts.rows) == 2 else "The first and last carry"
            return f"{which} invoice number {later.invoice}."
        differ = "are nearly the same" if case.facts.by_invoice else "differ"
        return f"The invoice numbers {differ}: {earlier.invoice} and {later.invoice}."
    fields = {"cost centre": "unit", "account": "account", "description": "description"}
    shared = [
        f'{name} "{value}"'
        for name, role in fields.items()
        if (value := getattr(later, role)) and value == getattr(earlier, role)
    ]
    known = case.facts.same_details or len(case.facts.rows) == 2
    return f"They share {', '.join(shared)}." if shared and known else ""


def _names(case: Candidate) -> str:
    one, other = (
        f'"{name_of(row)}"' + (f" ({row.vendor_id})" if row.vendor and row.vendor_id else "")
        for row in (case.last, case.first)
    )
    return f"They went to two vendor records: {one} and {other}." if one != other else ""
