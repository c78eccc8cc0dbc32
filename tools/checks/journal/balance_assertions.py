from itertools import groupby

from ....findings import Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, FailedAssertion
from ...contract import NotApplicable, Result, check
from ...profiles.journal import is_beancount

ROWS_SHOWN = 10
CARD = Scorecard("balance_assertions", 8)


@check(needs=("journal",))
def balance_assertions(book: Book) -> Result:
    """Report the balance assertions of a plain-text ledger that fail. One error makes every later
    assertion on its account fail too, so those with the same difference are one finding.

    Innocent explanation: a transaction is dated on the other side of the statement date, or the
    balance was mistyped.

    Next step: reconcile the account to the statement from which the balance was taken.
    """
    if not is_beancount(book):
        raise NotApplicable("needs a Beancount, Ledger or hledger journal")
    failures = sorted(book.failed_assertions, key=lambda f: (f.account, f.currency, f.date))
    runs = groupby(failures, key=lambda f: (f.account, f.currency, f.actual - f.expected))
    hits: list[Hit] = []
    earlier: FailedAssertion | None = None
    for _, run in runs:
        first, *later = run
        if earlier and (earlier.account, earlier.currency) != (first.account, first.currency):
            earlier = None
        hits.append(_hit(book, first, len(later), earlier))
        earlier = (later or [first])[-1]
    return Result(hits=hits)


def _hit(book: Book, failure: FailedAssertion, later: int, earlier: FailedAssertion | None) -> Hit:
    difference = failure.actual - failure.expected
    added = difference - (earlier.actual - earlier.expected if earlier else 0)
    suspects = book.query(
        f"""SELECT row_id, abs(units::DOUBLE) = abs($added::DOUBLE) AND date >= $day - 92 AS matches
        FROM lines
        WHERE starts_with(account || ':', $account || ':') AND commodity = $currency AND date < $day
        ORDER BY matches DESC, date DESC, row_id LIMIT {ROWS_SHOWN}""",
        {
            "added": added,
            "day": failure.date,
            "account": failure.account,
            "currency": failure.currency,
        },
    )
    matching = [row.row_id for row in suspects if row.matches]
    expected, actual, gap = (
        money(amount, failure.currency)
        for amount in (failure.expected, failure.actual, abs(difference))
    )
    reasons = [
        f"Line {failure.line} of {failure.file} asserts {expected} on {failure.date}, but the "
        f"postings add up to {actual}.",
        "The rows shown are for exactly the new difference."
        if matching
        else "The rows shown are the last postings before that day.",
    ]
    if later:
        reasons.append(f"The same difference fails {count(later, 'later assertion')}.")
    return Hit(
        rows=tuple(matching or (row.row_id for row in suspects)),
        scorecard=CARD,
        title=f"Balance of {failure.account} is out by {gap} on {failure.date}",
        reasons=tuple(reasons),
        exposure=abs(difference),
        currency=failure.currency,
        pattern=True,
        at_least="high",
    )
