from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entry_hit, entry_hits
from .entries.factors import MANY_ALIKE, RAISES_PROFIT
from .entries.traits import FACTORS, traits, unusual_traits

LEAST_RARITY = 1.7
CARD = Scorecard("unsupported_entries", 1.5, FACTORS | MANY_ALIKE | RAISES_PROFIT, money=1)


@check(needs=("journal", "date", "amount", "account"))
def unsupported_entries(book: Book, criteria: Criteria) -> Result:
    """Find round or vaguely described entries during the period, on accounts whose entries are
    normally exact and explained.

    Innocent explanation: an agreed fee, a transfer or an estimate, written up in haste.

    Next step: ask for the document or calculation that gives this amount.
    """
    sql = f"""
        SELECT *, hash(debit_account, credit_account, "user") AS cause
        FROM ({traits(book, criteria)})
        WHERE NOT closing AND greatest(round_sum, vague_words) > {LEAST_RARITY}"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    found = unusual_traits(entry)
    return entry_hit(
        entry,
        f"{', '.join(found).capitalize()} entry of {money(entry.size, entry.currency)} "
        f"to {entry.debit_account or entry.credit_account}",
        *found.values(),
        subject=entry.debit_account,
    )
