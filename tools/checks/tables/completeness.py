"""Accounts that do not roll forward from one trial balance to the next."""

from collections import defaultdict
from decimal import Decimal

from ....findings import Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book
from ....ledger.references.completeness import Difference
from ...contract import NotApplicable, Result, check
from .matching.stakes import misfit

MOST_LISTED = 30  # accounts, past which most of them differing is one finding
INCOMPLETE = Scorecard("completeness", base=8, crowding=-1.5)


@check(needs=("journal", "trial_balance"))
def completeness(book: Book) -> Result:
    """Find accounts where the opening balance plus the journal is not the closing balance.

    Innocent explanation: the journal and the trial balance were exported on different days, or on
    different bases.

    Next step: get the journal again, in full, before relying on any test of it; then ask who left
    the entries out.
    """
    outcome = book.completeness
    assert outcome
    if outcome.misfit:
        rows = book.references["trial_balance"].ids
        return misfit("The trial balance does not fit the journal", outcome.misfit, rows)
    if not outcome.accounts:
        raise NotApplicable(" ".join(outcome.notes))
    by_account: defaultdict[str, list[Difference]] = defaultdict(list)
    for difference in outcome.differences:
        by_account[difference.account].append(difference)
    currency = book.value("SELECT min(currency) FROM lines")
    ranked = sorted(by_account.values(), key=lambda own: -_size(own))
    hits = [_hit(book, own, currency) for own in ranked[:MOST_LISTED]]
    if len(ranked) > MOST_LISTED:
        together = 2 * len(ranked) > outcome.accounts
        rest = ranked if together else ranked[MOST_LISTED:]
        hits = [*([] if together else hits), _many(rest, outcome.accounts, currency)]
    return Result(hits=hits, notes=list(outcome.notes))


def _size(differences: list[Difference]) -> Decimal:
    return max(abs(difference.gap) for difference in differences)


def _sided(amount: Decimal, currency: str | None) -> str:
    side = "" if not amount else " debit" if amount > 0 else " credit"
    return money(abs(amount), currency) + side


def _hit(book: Book, differences: list[Difference], currency: str | None) -> Hit:
    worst = max(differences, key=lambda difference: abs(difference.gap))
    reasons = [
        f"From {one.first} to {one.last}, an opening balance of {_sided(one.opening, currency)}"
        f"{' after the year-end close' if one.after_close else ''} and entries of "
        f"{_sided(one.movement, currency)} make {_sided(one.opening + one.movement, currency)}, "
        f"but the trial balance has {_sided(one.closing, currency)}."
        for one in differences[:3]
    ]
    if len(differences) > 3:
        reasons.append(f"It also differs in {count(len(differences) - 3, 'later period')}.")
    rows = [row for one in differences for row in one.rows]
    # A line of just the amount that is too much may be the cause. With no balance, all lines are.
    lines = book.query(
        """SELECT row_id FROM lines WHERE account IN $accounts AND date BETWEEN $first AND $last
            AND (amount = -$gap OR $unlisted) ORDER BY abs(amount) DESC, row_id LIMIT 5""",
        {"accounts": [*worst.journal_accounts, ""], "first": worst.first, "last": worst.last}
        | {"gap": worst.gap, "unlisted": not rows},
    )
    if not rows:
        reasons.append("The account is not in the trial balance.")
    return Hit(
        rows=tuple(dict.fromkeys([*rows, *(line.row_id for line in lines)])),
        title=(
            f"{worst.account} differs from the trial balance by {money(abs(worst.gap), currency)}"
        ),
        reasons=tuple(reasons),
        scorecard=INCOMPLETE,
        exposure=round(abs(worst.gap), 2),
        currency=currency,
        subject=worst.account,
        pattern=True,
        at_least="high",
    )


def _many(accounts: list[list[Difference]], tested: int, currency: str | None) -> Hit:
    largest = "; ".join(
        f"{own[0].account} by {money(_size(own), currency)}" for own in accounts[:5]
    )
    return Hit(
        rows=tuple(dict.fromkeys(row for own in accounts for one in own for row in one.rows)),
        title=(
            f"The journal does not fit the trial balance in {len(accounts):,} of "
            f"{tested:,} accounts"
        ),
        reasons=(f"The largest of these differences: {largest}.",),
        scorecard=INCOMPLETE,
        exposure=round(_size(accounts[0]), 2),
        currency=currency,
        pattern=True,
        at_least="high",
    )
