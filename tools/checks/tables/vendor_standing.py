"""Payments that the vendor list does not allow: to the unlisted, the blocked and the brand new."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import NotApplicable, Result, check
from ..habit import best_hits
from .matching.payees import paid, payees, vendor_records
from .matching.people import named_like_staff
from .matching.stakes import TOTALS, Payments, few_fail, in_period, misfit, most_fail

JUST_BEFORE = 14  # days
UNLISTED = Scorecard(
    "unlisted_vendors",
    base=4.5,
    factors={"seldom_unlisted": (1.5, "Nearly every other payee is on the list")},
)
BLOCKED = Scorecard(
    "blocked_vendors",
    base=6,
    factors={
        "after_block": (1, "Paid after the date of the block"),
        "only_inactive": (-1.5, "The list says inactive, and not since when"),
    },
)
NEW = Scorecard(
    "just_created_vendors",
    base=4,
    factors={
        "within_days": (1.5, "Paid within three days of being set up, or before"),
        "within_a_week": (0.5, "Paid within a week"),
        "same_hand": (2, "Whoever set the vendor up also handled the payment"),
        "usual_haste": (-2.5, "Other new vendors are paid as soon"),
    },
    money=1,
)


@check(needs=("vendors", "party"))
def unlisted_vendors(book: Book, criteria: Criteria) -> Result:
    """Find payments to a vendor who is not on the vendor list.

    Innocent explanation: a one-off payee, a trading name, or a record removed or added since the
    list was drawn.

    Next step: ask how a payment could be made without a vendor record, and vouch the invoices.
    """
    # Card merchants and other payees with no number are often never listed.
    groups = book.query(
        f"""SELECT is_supplier, count(DISTINCT payee) AS payees,
            count(DISTINCT payee) FILTER (payee < 0) AS unlisted
        FROM {payees(book)} WHERE {_not_staff(book)} GROUP BY 1 ORDER BY 1 DESC"""
    )
    tested = [group for group in groups if not most_fail(group.unlisted, group.payees)]
    if groups and groups[0] not in tested:
        examples = book.query(
            f"SELECT min(row_id) FROM {paid(book)} WHERE payee < 0 AND {in_period(book)} "
            "GROUP BY payee ORDER BY sum(spend) DESC, 1 LIMIT 4"
        )
        reason = f"{groups[0].unlisted:,} of {groups[0].payees:,} payees are not on the list."
        rows = [*(row[0] for row in examples), book.references["vendors"].ids.start]
        return misfit("The vendor list does not fit the payments", reason, rows)
    unlisted, size = sum(g.unlisted for g in tested), sum(g.payees for g in tested)
    sql = f"""SELECT party, min(vendor_id) AS number, {TOTALS}, payments AS rows,
            {few_fail(unlisted, size)} AS seldom_unlisted
        FROM {paid(book)} WHERE payee < 0 AND {in_period(book)} AND {_not_staff(book)}
            AND ({len(tested) == len(groups)}
                OR payee IN (SELECT payee FROM {payees(book)} WHERE is_supplier))
        GROUP BY party HAVING bool_or(spend > 0)"""

    def describe(row: Row) -> Hit:
        number = f" or the number {row.number}" if row.number not in (None, row.party) else ""
        return _hit(
            row,
            f"{row.party} is paid but is not on the vendor list",
            f"No record has that name{number}, though {size - unlisted:,} of {size:,} "
            "payees have one.",
        )

    result = best_hits(book, criteria, sql, describe, scorecard=UNLISTED)
    if len(tested) < len(groups):
        result.notes.append("Payees such as card merchants are mostly unlisted, and were left out.")
    return result


def _not_staff(book: Book) -> str:
    """Employees are repaid their expenses without being vendors."""
    if "staff" not in book.references:
        return "true"
    unlisted = f"(FROM {payees(book)} WHERE payee < 0)"
    return f"party NOT IN (SELECT party FROM {named_like_staff(book, unlisted)})"


@check(needs=("vendors", "party"))
def blocked_vendors(book: Book, criteria: Criteria) -> Result:
    """Find payments to a vendor whom the list marks as blocked or inactive.

    Innocent explanation: the vendor was blocked after the payment, or a last bill was settled with
    permission.

    Next step: get the date and reason of the block from the change log, and who overrode it.
    """
    if book.references["vendors"].fields.isdisjoint({"blocked", "blocked_on"}):
        raise NotApplicable("needs a status in the table of vendors")
    sql = f"""WITH stopped AS (
            SELECT record AS payee, min(status) AS status, max(blocked_on) AS since
            FROM {vendor_records(book)} JOIN main.vendors_fields AS own USING (row_id)
            GROUP BY record
            HAVING bool_and(coalesce(own.blocked, blocked_on IS NOT NULL)))
        SELECT payee, min(party) AS party, status, since, {TOTALS}, payments AS rows,
            since IS NOT NULL AS after_block,
            since IS NULL AND regexp_matches(lower(status), 'ina[ck]?t|closed|archiv')
                AS only_inactive
        FROM {paid(book)} JOIN stopped USING (payee)
        WHERE {in_period(book)} AND spend > 0 AND coalesce(date > since, true)
        GROUP BY payee, status, since"""
    failed, tested = book.query(
        f"""SELECT (SELECT count(*) FROM ({sql})), count(DISTINCT payee) FROM {payees(book)}
        WHERE payee >= 0"""
    )[0]
    if most_fail(failed, tested):
        reason = f"{failed:,} of the {tested:,} listed vendors who were paid are marked as blocked."
        rows = [row.payee for row in book.query(f"FROM ({sql}) ORDER BY payee LIMIT 5")]
        return misfit("The vendor list's blocks do not fit the payments", reason, rows)

    def describe(row: Row) -> Hit:
        marked = f"gives its status as {row.status}" if row.only_inactive else "marks it as blocked"
        since = f"since {row.since}" if row.since else "and does not say since when"
        state = "inactive" if row.only_inactive else "blocked"
        title = (
            f"{row.party} is paid after being blocked"
            if row.since
            else f"{row.party} is paid but is {state}"
        )
        return _hit(row, title, f"The vendor list {marked}, {since}.", row.payee)

    return best_hits(book, criteria, sql, describe, scorecard=BLOCKED)


@check(needs=("vendors", "party", "date"))
def just_created_vendors(book: Book, criteria: Criteria) -> Result:
    """Find a vendor who is paid within days of being set up, or before.

    Innocent explanation: a new supplier is set up when its first bill arrives.

    Next step: check who asked for the vendor, what was verified, and that the business exists.
    """
    if "created" not in book.references["vendors"].fields:
        raise NotApplicable("needs dates of creation in the table of vendors")
    sql = f"""WITH made AS (
            SELECT record AS payee, min(created) AS created, min(created_by) AS creator
            FROM {vendor_records(book)} JOIN main.vendors_fields USING (row_id) GROUP BY record
            HAVING min(created) >= (SELECT min(date) FROM lines) - {JUST_BEFORE}),
        firsts AS MATERIALIZED (
            SELECT payee, created, creator, min(date) - created AS wait, min(date) AS first_paid
            FROM {paid(book)} JOIN made USING (payee) WHERE spend > 0
            GROUP BY payee, created, creator
            -- Many records of one day, with payments before it, came over from an older system.
            QUALIFY count_if(wait < 0) OVER (PARTITION BY created) < 4),
        habit AS (
            SELECT count(*) AS new_vendors, count_if(wait <= {JUST_BEFORE}) AS hasty,
                median(wait) AS usual_wait FROM firsts)
        SELECT payee, min(party) AS party, created, creator, wait, new_vendors, usual_wait,
            {TOTALS}, payments AS rows, wait <= 3 AS within_days, wait <= 7 AS within_a_week,
            bool_or(lower(creator) IN (lower("user"), lower(approver))) AS same_hand,
            new_vendors > 9 AND wait >= 0 AND usual_wait <= wait + 3 AS usual_haste
        FROM {paid(book)} JOIN firsts USING (payee), habit
        WHERE wait <= {JUST_BEFORE} AND spend > 0 AND {in_period(book)}
            AND date <= greatest(created, first_paid) + 2 * {JUST_BEFORE}
        GROUP BY payee, created, creator, wait, new_vendors, usual_wait, first_paid
        HAVING min(date) = first_paid"""
    return best_hits(book, criteria, sql, _describe_new, scorecard=NEW)


def _describe_new(row: Row) -> Hit:
    days = count(abs(row.wait), "day")
    when = f"{days} {'before' if row.wait < 0 else 'after'}" if row.wait else "on the day"
    reason = f"The vendor was set up on {row.created}" + (
        f" by {row.creator}" if row.creator else ""
    )
    reason += ", who also entered or approved a payment." if row.same_hand else "."
    if row.new_vendors > 9:
        reason += (
            f" A new vendor is usually first paid after {count(round(row.usual_wait), 'day')}."
        )
    return _hit(row, f"{row.party} is paid {when} it was set up", reason, row.payee)


def _hit(row: Row, title: str, reason: str, *records: int) -> Hit:
    payments = Payments.of(row)
    return Hit(
        rows=payments.around(records),
        title=title,
        reasons=(reason, f"At stake: {payments}."),
        exposure=payments.total,
        currency=payments.currency,
        subject=row.party,
    )
