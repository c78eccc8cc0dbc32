from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entry_hit, entry_hits
from .entries.flows import FACTORS, flows, how_routine

CARD = Scorecard(
    "write_offs",
    3.5,
    FACTORS
    | {
        "credit_note": (-0.5, "It is a credit note against revenue"),
        "between_customers": (0, "It moves a debt from one customer to another"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def write_offs(book: Book, criteria: Criteria) -> Result:
    """Find the entries that hide a theft: a customer's debt cleared with no money received, money
    or stock written off, and money paid out to a customer. Routine credit notes rank low.

    Innocent explanation: a real bad debt, discount, return or refund.

    Next step: confirm with the customer what was paid or returned, and see who approved the entry.
    """
    sql = f"""
        SELECT *, hash(pair, IF(routine > 0.25, party, NULL)) AS cause,
               debit_nature = 'revenue' AND credit_nature = 'receivable' AS credit_note,
               debit_nature = 'receivable' AND credit_nature = 'receivable' AS between_customers
        FROM ({flows(book, criteria)})
        WHERE credit_nature = 'receivable' AND (debit_nature <> 'receivable' OR many_parties)
           OR credit_nature IN ('cash', 'clearing')
              AND debit_nature IN ('revenue', 'receivable', 'write_off')
           OR credit_nature = 'stock' AND debit_nature = 'write_off'"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    size = money(entry.size, entry.currency)
    if entry.between_customers:
        title = f"{size} moved between customers"
    elif entry.credit_nature == "receivable":
        title = (
            f"{size} cleared from {entry.party or entry.credit_account} to {entry.debit_account}"
        )
    elif entry.debit_nature == "write_off":
        title = f"{size} of {entry.credit_account} written off to {entry.debit_account}"
    else:
        title = f"{size} paid out against {entry.debit_account}"
    return entry_hit(entry, title, *how_routine(entry), subject=entry.party or entry.debit_account)
