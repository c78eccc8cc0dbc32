from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entry_hit, entry_hits
from .entries.factors import CLOSE, RAISES_PROFIT
from .entries.traits import FACTORS, flagged, traits, unusual_traits

MOSTLY = {"round": "are round sums", "manual": "are manual", "blank": "have no description"}
CARD = Scorecard("period_end_entries", 2, FACTORS | CLOSE | RAISES_PROFIT, money=1)


@check(needs=("journal", "date", "amount", "account"))
def period_end_entries(book: Book, criteria: Criteria) -> Result:
    """Find manual, round or thinly described entries in the last five days of a period, where
    that is unusual for their accounts. The period end weighs most, then year, quarter and month
    ends.

    Innocent explanation: an ordinary closing estimate or accrual.

    Next step: ask for the calculation behind the entry, and who approved it.
    """
    sql = f"""
        SELECT *, hash(close_date, debit_account, credit_account) AS cause
        FROM ({traits(book, criteria)})
        WHERE closing AND (ends_year OR round_sum > 0 OR vague_words > 0)"""
    result = entry_hits(book, criteria, CARD, sql, _describe)
    shares = ", ".join(f"avg(is_{name}::INT)" for name in MOSTLY)
    [found] = book.query(f"SELECT {shares} FROM {flagged(book)}")
    notes = [
        f"{share:.0%} of entries {phrase}, so that alone marks none out."
        for phrase, share in zip(MOSTLY.values(), found, strict=True)
        if share and share >= 0.5
    ]
    return replace(result, notes=notes)


def _describe(entry: Row) -> Hit:
    found = unusual_traits(entry)
    days = (entry.close_date - entry.date).days
    return entry_hit(
        entry,
        f"{', '.join(found).capitalize()} entry of {money(entry.size, entry.currency)} "
        f"at the {entry.close_name}",
        f"It is dated {count(days, 'day') + ' before' if days else 'on'} the {entry.close_name}, "
        f"{entry.close_date}.",
        *found.values(),
        subject=entry.debit_account,
    )
