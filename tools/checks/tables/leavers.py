"""What was done in the name of someone who had left."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row, quote_name
from ...contract import NotApplicable, Result, check
from ..habit import best_hits
from .matching.payees import plain_lines
from .matching.people import acting_columns, actors, named_like_staff, staff_records
from .matching.stakes import TOTALS, Payments, in_period

IN_THE_PIPELINE = 7  # days for which what was approved before leaving may still be paid
LAST_CLAIM = 45  # days within which a leaver's last pay and expenses are settled
LEAVER = Scorecard(
    "leavers",
    base=4,
    factors={
        "long_after": (2.5, "More than a week after they left"),
        "keyed_after": (2, "The time of entry itself is after they left"),
        "to_leaver": (-1, "Paid to them, not handled by them"),
    },
)


@check(needs=("staff", "date"))
def leavers(book: Book, criteria: Criteria) -> Result:
    """Find rows entered, approved or charged by someone, or paid to them, after they left.

    Innocent explanation: a bill approved before they left and paid later, or a leaving date that
    is out of date.

    Next step: ask IT when the login or card was closed and who has used it, and vouch each row.
    """
    if "left_on" not in book.references["staff"].fields:
        raise NotApplicable("needs leaving dates in the table of staff")
    keyed = "posted_at::DATE" if book.has("posted_at") else "NULL::DATE"
    done = [
        f"""SELECT row_id, person, '{act}' AS act, {keyed if act == "entered" else "NULL"} AS keyed
        FROM {plain_lines(book)} JOIN {actors(book)} ON written = {quote_name(column)}::VARCHAR"""
        for column, act in acting_columns(book).items()
    ]
    done.append(
        f"""SELECT row_id, person, 'paid' AS act, NULL::DATE AS keyed
        FROM {plain_lines(book)} JOIN namesakes USING (party) WHERE spend > 0"""
    )
    spend = "greatest(spend, 0)" if book.kind == "journal" else "spend"
    short_names = "(SELECT DISTINCT party FROM lines WHERE len(string_split(party, ' ')) < 4)"
    sql = f"""WITH gone AS MATERIALIZED (
            SELECT person, min(coalesce(name, staff_id, "user")) AS name, max(left_on) AS left_on
            FROM {staff_records(book)} JOIN main.staff_fields USING (row_id) GROUP BY person
            HAVING count(left_on) = count(*) AND coalesce(max(joined_on) <= max(left_on), true)),
        namesakes AS (
            SELECT party, min(person) AS person FROM {named_like_staff(book, short_names)}
            GROUP BY party HAVING count(DISTINCT person) = 1),
        late AS (
            SELECT row_id, person, name, left_on, list(act) AS acts, count(keyed) > 0 AS keyed,
                max(coalesce(keyed, date)) AS date, min({spend}) AS spend, min(currency) AS currency
            FROM ({" UNION ALL ".join(done)}) JOIN gone USING (person)
            JOIN {plain_lines(book)} USING (row_id)
            WHERE coalesce(keyed, date) > left_on + if(act = 'paid', {LAST_CLAIM}, 0)
                AND {in_period(book)}
            GROUP BY row_id, person, name, left_on)
        SELECT person, name, left_on, {TOTALS}, payments AS rows,
            list_sort(list_distinct(flatten(list(acts)))) AS done, bool_or(keyed) AS keyed_after,
            last_day - left_on > {IN_THE_PIPELINE} AS long_after, done = ['paid'] AS to_leaver
        FROM late GROUP BY person, name, left_on"""
    return best_hits(book, criteria, sql, _describe, scorecard=LEAVER)


def _describe(row: Row) -> Hit:
    payments = Payments.of(row)
    acts = " or ".join(act for act in row.done if act != "paid")
    rows = count(len(payments.rows), "row")
    title = (
        f"{row.name} {acts} {rows} after leaving" if acts else f"{row.name} was paid after leaving"
    )
    dates = (
        f"on {row.last_day}"
        if row.first_day == row.last_day
        else f"from {row.first_day} to {row.last_day}"
    )
    total = "" if row.exposure is None else f", for {money(row.exposure, row.currency)}"
    return Hit(
        rows=payments.around([row.person]),
        title=title,
        reasons=(
            f"The staff list says that {row.name} left on {row.left_on}.",
            f"Their name is on {rows} {dates}{total}, up to "
            f"{count((row.last_day - row.left_on).days, 'day')} later.",
        ),
        exposure=row.exposure,
        currency=row.currency,
        subject=row.name,
        pattern=True,
        at_most="high" if row.long_after or row.keyed_after else "medium",
    )
