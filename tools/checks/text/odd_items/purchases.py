"""What each vendor supplied, and a cheap screen that picks the wordings worth embedding."""

from dataclasses import dataclass

from .....ledger import Book
from ....contract import NotApplicable
from .example_phrases import example_phrases

HABIT = 4  # rows of one wording, from which it is simply what this vendor supplies
STRANGEST = 4000
TYPICAL = 1500  # more wordings to compare the strangest with
MOST_PURCHASES = 20_000  # that share those wordings
RARE_USES = 200_000  # of the book's rarest words; purchases with none of them are passed over
FEW_NAMES = 60  # distinct wordings, up to which a column may be a list of categories
FEW_STRAYS = 10

# Dates, order numbers and part codes make texts differ without making them mean anything else.
_CODE = r"[a-z]*\d[a-z]*\d[a-z\d]*"
_NOISE = (
    rf" ?(?:{_CODE}|[^\pL\pM'' ]|  )(?:{_CODE}|[^\pL\pM''])*"  # a lone space is left, for speed
)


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
        f"""SELECT description,
                   trim(regexp_replace(lower(left(description, 200)), '{_NOISE}', ' ', 'g')) AS text
            FROM (SELECT DISTINCT description FROM {bought(book)})""",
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
    purchases = _purchases(book)
    everything = everything or book.value(
        f"""SELECT count(*) <= {MOST_PURCHASES} AND count(DISTINCT text) <= {STRANGEST + TYPICAL}
            FROM {purchases}"""
    )
    scored = _strangeness(book, everything)
    chosen = f"""
        WITH strangest AS (
            SELECT purchase, party, text FROM {purchases} JOIN {scored} USING (purchase)
            WHERE uses < {HABIT} ORDER BY strangeness DESC, hash(text), purchase LIMIT {STRANGEST}
        ), shares AS (  -- most for the vendors that have most to be compared
            SELECT party, sqrt(count(*)) AS share FROM strangest GROUP BY party
        ), typical AS (
            SELECT purchase, hash(text) AS wording, row_number() OVER (
                       PARTITION BY party ORDER BY uses DESC, hash(text)
                   ) / share / ln(2 + vendor_rows + uses) AS turn
            FROM {purchases} JOIN shares USING (party) ANTI JOIN strangest USING (purchase)
        ), texts AS (
            SELECT hash(text) AS wording FROM strangest
            UNION (SELECT wording FROM typical GROUP BY wording
                   ORDER BY min(turn), wording LIMIT {TYPICAL})
        )
        FROM {purchases} SEMI JOIN (
            SELECT purchase FROM strangest
            UNION (SELECT purchase FROM typical SEMI JOIN texts USING (wording)
                   ORDER BY turn, purchase LIMIT {MOST_PURCHASES})
        ) USING (purchase)"""
    rows = book.query(
        f"""SELECT party, account, text, example, uses, book_uses, vendor_rows,
                   coalesce(strangeness, 0)
            FROM ({f"FROM {purchases}" if everything else chosen})
            LEFT JOIN {scored} USING (purchase) ORDER BY hash(text), text, party"""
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
            FROM {bought(book)} JOIN {wordings(book)} USING (description)
            WHERE regexp_matches(text, '[a-z]{{3}}|[^[:ascii:]]{{2}}') GROUP BY party, text""",
    )


def _strangeness(book: Book, everything: bool) -> str:
    """Sums are of whole numbers, so that they do not depend on the order of the rows."""
    private = " ".join(example_phrases("private")).replace("'", "''")
    return book.derive(
        f"item_strangeness_{everything}",
        f"""WITH words AS NOT MATERIALIZED (
            SELECT purchase, copies, hash(word) AS in_book, hash(party, word) AS at_vendor,
                   hash(account, word) AS in_account
            FROM (SELECT *, unnest(string_split(text, ' ')) AS word FROM {_purchases(book)})
            WHERE strlen(word) > 2 OR strlen(text) < 5
        ), by_book AS (
            SELECT in_book, count(*) AS book_count,
                   in_book IN (SELECT hash(unnest(string_split('{private}', ' ')))) AS telling
            FROM words GROUP BY in_book
        ), rare AS (
            SELECT in_book FROM by_book QUALIFY {everything} OR {RARE_USES} >= sum(book_count)
                OVER (ORDER BY book_count / if(telling, 20, 1), in_book)
        ), wanted AS MATERIALIZED (
            FROM words SEMI JOIN (FROM words SEMI JOIN rare USING (in_book)) USING (purchase)
        ), by_vendor AS (
            SELECT at_vendor, count(*) AS vendor_count
            FROM words SEMI JOIN wanted USING (at_vendor) GROUP BY ALL
        ), by_account AS (
            SELECT in_account, count(*) AS account_count
            FROM words SEMI JOIN wanted USING (in_account) GROUP BY ALL
        ), novelty AS (
            SELECT purchase, avg(1000 // vendor_count) AS for_vendor,
                   avg(1000 // account_count) AS for_account,
                   avg((1000 / sqrt(book_count - copies + 1))::INT) AS for_book,
                   max(if(telling, 1000 / sqrt(vendor_count * sqrt(book_count)), 0)) AS hint
            FROM wanted JOIN by_book USING (in_book) JOIN by_vendor USING (at_vendor)
                 JOIN by_account USING (in_account)
            GROUP BY purchase
        )
        SELECT purchase, (for_vendor * (vendor_rows + 1) / (vendor_rows + 2)
                          + for_account + for_book + hint) / 4000 AS strangeness
        FROM novelty JOIN {_purchases(book)} USING (purchase)""",
    )
