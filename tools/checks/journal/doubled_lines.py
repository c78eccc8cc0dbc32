from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits
from .entries.factors import RARITY

MANY = 2  # more such entries than this have one cause
CARD = Scorecard("doubled_lines", 3, RARITY, matter="repeat")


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
               {rarity_sql("doubled / (total + 100)")} AS rarity
        FROM {entries(book)}, (SELECT count(*) AS total FROM {entries(book)})
        WHERE lines_come_twice"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    once = money(entry.size / 2, entry.currency)
    return entry_hit(
        entry,
        f"{once} booked twice within one entry",
        f"Each of its lines appears twice. Without the repeats it would be for {once}.",
    )
