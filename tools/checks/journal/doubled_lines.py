from ....findings import Criteria, Hit
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entries, entry_hit, entry_hits

MANY = 2  # more such entries than this have one cause


@check(needs=("journal", "date", "amount", "account", "entry"))
def doubled_lines(book: Book, criteria: Criteria) -> Result:
    """Find an entry that holds every one of its lines twice, as when it is imported again under
    the same number.

    Innocent explanation: two equal items were booked together, or the export repeats the lines.

    Next step: view the entry in the system, and agree its total to the document behind it.
    """
    sql = f"""
        SELECT *, size * 0.5 AS exposure, count(*) OVER () AS doubled,
               hash(IF(doubled > {MANY}, NULL, entry_no)) AS cause,
               0.3 * doubled / (SELECT count(*) + 100 FROM {entries(book)}) AS chance
        FROM {entries(book)} WHERE lines_come_twice"""
    return entry_hits(book, criteria, sql, _describe)


def _describe(entry: Row) -> Hit:
    once = money(entry.size / 2, entry.currency)
    return entry_hit(
        entry,
        f"{once} booked twice within one entry",
        f"Each of its lines appears twice. Without the repeats it would be for {once}.",
    )
