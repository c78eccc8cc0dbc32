from ....findings import Criteria, Hit
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entry_hit, entry_hits
from .entries.traits import traits, unusual_traits


@check(needs=("journal", "date", "amount", "account"))
def unsupported_entries(book: Book, criteria: Criteria) -> Result:
    """Find round or vaguely described entries during the period, on accounts whose entries are
    normally exact and explained.

    Innocent explanation: an agreed fee, a transfer or an estimate, written up in haste.

    Next step: ask for the document or calculation that gives this amount.
    """
    sql = f"""
        SELECT *, trait_chance * IF(vague_chance < 1, 1, 3) AS chance,
               hash(debit_account, credit_account, "user") AS cause
        FROM ({traits(book, criteria)})
        WHERE NOT closing AND least(round_chance, vague_chance) < 0.02"""
    return entry_hits(book, criteria, sql, _describe)


def _describe(entry: Row) -> Hit:
    found = unusual_traits(entry)
    return entry_hit(
        entry,
        f"{', '.join(found).capitalize()} entry of {money(entry.size, entry.currency)} "
        f"to {entry.debit_account or entry.credit_account}",
        *found.values(),
        subject=entry.debit_account,
    )
