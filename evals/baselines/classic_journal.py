"""The journal-entry tests of audit software, combined as a careful auditor would combine them."""

from datetime import date

from ...ledger import Book
from ...tools.profiles.journal import entries, postings

KEYWORDS = "adj|plug|misc|true.?up|reclass|correct|error|revers|suspense|write.?off|per c[fe]o"


def classic_journal_cases(book: Book, period_end: date | None = None) -> list[list[int]]:
    """The row ids of each entry that fails a test: most tests failed first, then the largest.

    A test counts for more the fewer entries fail it, which spares the baseline its usual flood.
    """
    tests = {
        "unbalanced": "abs(net) > 0.01",
        "duplicate": "count(*) OVER (PARTITION BY content, party, date) > 1",
        "round": "size % 1000 = 0",
        "large": "percent_rank() OVER (ORDER BY size) > 0.99",
        "weekend": "isodow(coalesce(posted_at, date)) > 5",
        "night": "posted_at::TIME > TIME '00:00' AND hour(posted_at) NOT BETWEEN 6 AND 20",
        "late": "posted_at::DATE - date > 30",
        "post_close": "date <= $period_end AND posted_at::DATE > $period_end",
        "period_end": "$period_end - date BETWEEN 0 AND 4",
        "keyword": f"regexp_matches(lower(description), '{KEYWORDS}')",
        "undescribed": "description IS NULL",
        "seldom_account": "least_used <= 3",
        "seldom_user": 'count("user") OVER (PARTITION BY "user") BETWEEN 1 AND 3',
        "self_approved": '"user" = approver',
    }
    flags = ", ".join(f"coalesce({test}, false)::INT AS is_{name}" for name, test in tests.items())
    weights = " + ".join(f"is_{name} * -ln(avg(is_{name}) OVER () + 1e-9)" for name in tests)
    cases = book.query(
        f"""WITH lined AS (
            SELECT entry_no, list(row_id ORDER BY row_id) AS rows, min(uses) AS least_used,
                   sum(amount) * {int(book.has("entry"))} AS net
            FROM (SELECT *, count(*) OVER (PARTITION BY account) AS uses FROM {postings(book)})
            GROUP BY entry_no
        ), tested AS (
            SELECT rows, size, {flags} FROM {entries(book)} JOIN lined USING (entry_no)
        )
        SELECT rows, round({weights}, 6) AS points FROM tested
        QUALIFY points > 0 ORDER BY points DESC, size DESC, rows LIMIT 2000""",
        {"period_end": period_end or book.value("SELECT max(date) FROM lines")},
    )
    return [case.rows for case in cases]
