from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entry_hit, entry_hits
from .entries.flows import FACTORS, flows, how_routine

ASSETS = ("fixed", "prepaid", "stock")
STOCK_CHANGE = "^603|^713|variation|change in (stock|invent)|closing stock|bestandsver"
DEBTS = ("accrual", "loan", "payroll", "tax", "equity")
CARD = Scorecard(
    "profit_adjustments",
    3.5,
    FACTORS
    | {
        "to_fixed_asset": (1, "A cost becomes a fixed asset"),
        "stock_change": (-2, "It is the usual entry for a change in stock"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def profit_adjustments(book: Book, criteria: Criteria) -> Result:
    """Find entries that raise the profit with no customer, supplier or money on the other side:
    costs moved to an asset, provisions or debts released, and revenue booked against an asset.
    Those made month after month, such as reversed accruals, rank low.

    Innocent explanation: a real addition to an asset, a count of stock, or an estimate that proved
    too high.

    Next step: ask for the calculation and its approval, and test it against the accounting policy.
    """
    sql = f"""
        SELECT *, hash(pair) AS cause, debit_nature = 'fixed' AS to_fixed_asset,
               debit_nature = 'stock' AND regexp_matches(lower(credit_account), '{STOCK_CHANGE}')
                   AS stock_change
        FROM ({flows(book, criteria)})
        WHERE credit_nature IN ('revenue', 'expense', 'write_off')
              AND debit_nature IN {ASSETS + DEBTS}
           OR credit_nature = 'revenue' AND debit_nature = 'payable'
           OR credit_nature = 'expense' AND NOT credit_guessed AND debit_nature = 'other'"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    size = money(entry.size, entry.currency)
    if entry.debit_nature == "accrual":
        title = f"{size} released from {entry.debit_account} to {entry.credit_account}"
    elif entry.credit_nature == "revenue":
        title = f"{size} of {entry.credit_account} booked against {entry.debit_account}"
    else:
        title = f"{size} moved from {entry.credit_account} to {entry.debit_account}"
    return entry_hit(
        entry,
        title,
        "That raises the profit against a balance-sheet account, and not by a sale or a receipt.",
        *how_routine(entry),
        subject=entry.debit_account,
    )
