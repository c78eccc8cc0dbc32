"""What each vendor supplied, and a cheap screen that picks the wordings worth embedding."""

from dataclasses import dataclass

from ...ledger import Book
from ..contract import NotApplicable
from .landmarks import landmarks

HABIT = 4  # rows of one wording, from which it is simply what this vendor supplies
STRANGEST = 4000
TYPICAL = 1500  # more wordings to compare the strangest with
FEW_NAMES = 60  # distinct wordings, up to which a column may be a list of categories
FEW_STRAYS = 10

# Dates, order numbers and part codes make texts differ without making them mean anything else.
_WORDS = r"""trim(regexp_replace(lower(left(description, 200)),
                  '([a-z]*\d[a-z]*\d[a-z\d]*|[^\pL\pM''])+', ' ', 'g'))"""


@dataclass(frozen=True)
class Purchase:
    """All rows of one vendor that share a wording."""

    party: str | None
    account: str | None
    text: str
    example: str  # as written
    uses: int
    book_uses: int  # of this wording, at any vendor
    vendor_rows: int  # this vendor's, with any other wording
    strangeness: float  # from 0 to 1, by its words alone


def bought(book: Book) -> str:
    """A subquery of the rows that are purchases: no refunds, and in a journal only to a vendor."""
    paid = "spend > 0 AND party IS NOT NULL" if book.kind == "journal" else "coalesce(spend, 1) > 0"
    return f"(SELECT row_id, party, account, description, amount, currency FROM lines WHERE {paid})"


def wordings(book: Book) -> str:
    """The table that gives each `description` its `text`."""
    return book.derive(
        "item_wordings",
        rf"""SELECT description, {_WORDS} AS text
             FROM (SELECT DISTINCT description FROM {bought(book)})
             WHERE regexp_matches(text, '[a-z]{{3}}|[^[:ascii:]]{{2}}')""",
    )


def count_texts(book: Book) -> int:
    """How many distinct wordings there are. Raises `NotApplicable` if none could stand out."""
    [found] = book.query(
        f"""SELECT count(DISTINCT text) AS texts, count(*) FILTER (uses < {HABIT}) AS unsettled,
                   count(*) FILTER (book_uses < {HABIT}) AS rare,
                   count(*) FILTER (uses = 1 AND vendor_rows >= 20) AS strays
            FROM {_purchases(book)}"""
    )
    if found.texts < 2 or not found.unsettled:
        raise NotApplicable("no description is new for its vendor, so there is nothing to compare")
    if found.texts <= FEW_NAMES and not found.rare and not 0 < found.strays <= FEW_STRAYS:
        raise NotApplicable(f"the descriptions are {found.texts} repeated names of categories")
    return found.texts


def screen(book: Book, everything: bool) -> list[Purchase]:
    """The purchases whose words are newest to their vendor, account and book, and some others."""
    chosen = f"""
        , strangest AS (
            FROM scored WHERE uses < {HABIT}
            ORDER BY strangeness DESC, hash(text), purchase LIMIT {STRANGEST}
        ), shares AS (  -- most for the vendors that have most to be compared
            SELECT party, sqrt(count(*)) AS share FROM strangest GROUP BY party
        ), typical AS (
            SELECT text, row_number() OVER (PARTITION BY party ORDER BY uses DESC, hash(text))
                         / share / ln(2 + vendor_rows + uses) AS turn
            FROM scored JOIN shares USING (party) ANTI JOIN strangest USING (purchase)
        ), texts AS (
            SELECT text FROM strangest
            UNION (SELECT text FROM typical GROUP BY text
                   ORDER BY min(turn), hash(text) LIMIT {TYPICAL})
        )
        FROM scored SEMI JOIN texts USING (text)
        WHERE purchase IN (SELECT purchase FROM strangest)
           OR party IN (SELECT party FROM shares)"""
    rows = book.query(
        f"""SELECT party, account, text, example, uses, book_uses, vendor_rows, strangeness
            FROM ({_scored(book)} {"FROM scored" if everything else chosen})
            ORDER BY hash(text), text, party""",
        {"private": " ".join(landmarks("private"))},
    )
    return [Purchase(*row) for row in rows]


def _purchases(book: Book) -> str:
    return book.derive(
        "item_purchases",
        f"""SELECT min(row_id) AS purchase, party, text, min(account) AS account,
                   min(description) AS example, count(*) AS uses,
                   (sum(count(*)) OVER (PARTITION BY text))::BIGINT AS book_uses,
                   least(count(*) OVER (PARTITION BY text), {HABIT}) AS copies,
                   if(party IS NULL, 0,
                      sum(count(*)) OVER (PARTITION BY party) - count(*))::BIGINT AS vendor_rows
            FROM {bought(book)} JOIN {wordings(book)} USING (description) GROUP BY party, text""",
    )


def _scored(book: Book) -> str:
    """Sums are of whole numbers, so that they do not depend on the order of the rows."""
    return f"""
        WITH words AS (
            SELECT purchase, copies, hash(word) AS in_book, hash(party, word) AS at_vendor,
                   hash(account, word) AS in_account
            FROM {_purchases(book)}, unnest(list_distinct(string_split(text, ' '))) AS each(word)
            WHERE length(word) > 2 OR length(text) < 5
        ), by_book AS (SELECT in_book, count(*) AS book_count FROM words GROUP BY ALL
        ), by_vendor AS (SELECT at_vendor, count(*) AS vendor_count FROM words GROUP BY ALL
        ), by_account AS (SELECT in_account, count(*) AS account_count FROM words GROUP BY ALL
        ), private AS (
            SELECT DISTINCT hash(unnest(string_split($private, ' '))) AS in_book, true AS telling
        ), novelty AS (
            SELECT purchase, avg(1000 // vendor_count) AS for_vendor,
                   avg(1000 // account_count) AS for_account,
                   avg((1000 / sqrt(book_count - copies + 1))::INT) AS for_book,
                   max(if(telling, 1000 / sqrt(vendor_count * sqrt(book_count)), 0)) AS hint
            FROM words JOIN by_book USING (in_book) JOIN by_vendor USING (at_vendor)
                 JOIN by_account USING (in_account) LEFT JOIN private USING (in_book)
            GROUP BY purchase
        ), scored AS (
            SELECT {_purchases(book)}.*, coalesce(
                (for_vendor * (vendor_rows + 1) / (vendor_rows + 2)
                 + for_account + for_book + hint) / 4000, 0) AS strangeness
            FROM {_purchases(book)} LEFT JOIN novelty USING (purchase)
        )"""
