from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import best_hits, rarity_sql
from .entries.numbering import numbered, numbered_invoices

FEW = 5  # gaps in a range are reported singly, and more as one finding
BROKEN = 0.2  # with gaps after this share of its entries, a range is not a running count
CARD = Scorecard(
    "number_gaps",
    2,
    {
        "unbroken": (1.5, "The numbers otherwise run without a break"),
        "wide": (-2, "So wide a gap may be the start of a new range"),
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
    return _gaps(book, criteria, numbered(book), "entry")


@check(needs=("journal", "date", "amount", "account", "invoice_key"))
def invoice_gaps(book: Book, criteria: Criteria) -> Result:
    """Find numbers missing from a run of sales invoices, as when a sale is left off the books and
    its money kept.

    Innocent explanation: an invoice that was cancelled, or booked outside the export's dates.

    Next step: ask for the invoices with these numbers, or for the cancelled originals.
    """
    return _gaps(book, criteria, numbered_invoices(book), "sales invoice")


def _gaps(book: Book, criteria: Criteria, table: str, noun: str) -> Result:
    ranges = f"""
        SELECT range_no, count(*) AS range_size, min(number) AS lowest, max(number) AS highest,
               count_if(number - previous > 1) AS gaps,
               gaps > greatest(1, {BROKEN} * range_size) AS broken
        FROM {table} GROUP BY range_no HAVING range_size >= 5"""
    sql = f"""
        SELECT flatten(list([row_id, previous_row] ORDER BY number - previous, number)) AS rows,
               list([previous + 1, number - 1] ORDER BY number)[:{FEW}] AS spans,
               sum(number - previous - 1) AS missing, count(*) AS shown,
               range_size, lowest, highest, gaps, NULL::DECIMAL AS exposure,
               least({rarity_sql("gaps / (range_size + 10)")}, 3) AS unbroken,
               gaps > {FEW} AS scattered, log10(greatest(missing / shown / 10, 1)) AS wide
        FROM {table} JOIN ({ranges}) USING (range_no)
        WHERE number - previous > 1 AND NOT broken
        GROUP BY range_no, range_size, lowest, highest, gaps, IF(gaps <= {FEW}, number, NULL)"""
    broken = book.value(f"SELECT sum(range_size) FROM ({ranges}) WHERE broken") or 0
    notes = [f"{broken:,} {noun} numbers do not run consecutively, so gaps there say nothing."]
    result = best_hits(book, criteria, sql, lambda gap: _describe(gap, noun), scorecard=CARD)
    return replace(result, notes=notes if broken else [])


def _describe(gap: Row, noun: str) -> Hit:
    spans = ", ".join(f"{low}" if low == high else f"{low} to {high}" for low, high in gap.spans)
    more = f", and {count(gap.shown - FEW, 'more gap')}" if gap.shown > FEW else ""
    return Hit(
        rows=tuple(dict.fromkeys(gap.rows)),
        title=f"{count(gap.missing, noun + ' number')} missing"
        + (f": {spans}" if gap.shown == 1 else f" between {gap.lowest} and {gap.highest}"),
        reasons=(
            f"No {noun} is numbered {spans}{more}. The rows shown are those on either side.",
            f"The range {gap.lowest} to {gap.highest} holds {gap.range_size:,} numbers and has "
            f"{count(gap.gaps, 'gap')}.",
        ),
        pattern=True,
    )
