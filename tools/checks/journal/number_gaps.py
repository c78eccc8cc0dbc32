from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import best_hits, rarity_sql
from .entries import numbered

FEW = 5  # gaps in a range are reported singly, and more as one finding
BROKEN = 0.2  # with gaps after this share of its entries, a range is not a running count
CARD = Scorecard(
    "number_gaps",
    2,
    {
        "unbroken": (1.5, "The numbers otherwise run without a break"),
        "scattered": (-1, "The range has many gaps"),
    },
)


@check(needs=("journal", "entry"))
def number_gaps(book: Book, criteria: Criteria) -> Result:
    """Find entry numbers that are missing from a range that otherwise runs without a break.

    Innocent explanation: drafts that were abandoned, or entries outside the export's dates or
    company.

    Next step: ask for the system's log of deleted and voided entries with these numbers.
    """
    ranges = f"""
        SELECT range_no, count(*) AS range_size, min(number) AS lowest, max(number) AS highest,
               count_if(number - previous > 1) AS gaps,
               gaps > greatest(1, {BROKEN} * range_size) AS broken
        FROM {numbered(book)} GROUP BY range_no HAVING range_size >= 5"""
    sql = f"""
        SELECT flatten(list([row_id, previous_row] ORDER BY number - previous, number)) AS rows,
               list([previous + 1, number - 1] ORDER BY number)[:{FEW}] AS spans,
               sum(number - previous - 1) AS missing, count(*) AS shown,
               range_size, lowest, highest, gaps, NULL::DECIMAL AS exposure,
               least({rarity_sql("gaps / (range_size + 10)")}, 3) AS unbroken,
               gaps > {FEW} AS scattered
        FROM {numbered(book)} JOIN ({ranges}) USING (range_no)
        WHERE number - previous > 1 AND NOT broken
        GROUP BY range_no, range_size, lowest, highest, gaps, IF(gaps <= {FEW}, number, NULL)"""
    broken = book.value(f"SELECT sum(range_size) FROM ({ranges}) WHERE broken") or 0
    notes = [f"{broken:,} entries are not numbered consecutively, so gaps there say nothing."]
    return replace(
        best_hits(book, criteria, sql, _describe, scorecard=CARD), notes=notes if broken else []
    )


def _describe(gap: Row) -> Hit:
    spans = ", ".join(f"{low}" if low == high else f"{low} to {high}" for low, high in gap.spans)
    more = f", and {count(gap.shown - FEW, 'more gap')}" if gap.shown > FEW else ""
    return Hit(
        rows=tuple(dict.fromkeys(gap.rows)),
        title=f"{count(gap.missing, 'entry number')} missing"
        + (f": {spans}" if gap.shown == 1 else f" between {gap.lowest} and {gap.highest}"),
        reasons=(
            f"No entry is numbered {spans}{more}. The rows shown are those on either side.",
            f"The range {gap.lowest} to {gap.highest} holds {gap.range_size:,} entries and has "
            f"{count(gap.gaps, 'gap')}.",
        ),
        pattern=True,
    )
