"""The marks of an entry made by hand and without support, weighed by its accounts' habits."""

from .....findings import Criteria
from .....findings.wording import count
from .....ledger import Book, Row
from ....profiles.journal import entries
from .closes import closes
from .hits import HABIT, settled_chance_sql

CLOSING_DAYS = 5
LARGE = 5000  # smaller sums are round more often by nature
COMMON = 0.25  # a trait of this share of an entry's peers says nothing about it
MANUAL = "manu|journal|adjust|top.?side|divers|^(m?j[ev]?|gj|gl|od|sa|ab|man|adj)$"
VAGUE = (
    r"\b(adj|adjust\w*|plug|misc\w*|true.?up|reclass\w*|correct\w*|fix|top.?side|various|sundry"
    r"|tbd|n/a|temp|manual|to balance|as discussed|see \w+|per (cfo|ceo|m\w*g\w*t|controller)"
    r"|ajust\w*|divers|r[eé]gul\w*|korrektur|umbuchung)\b|^(je|entry|journal|other|[ -~]{1,2})$"
)
TRAITS = {
    "round": "size >= 1000 AND size % 500 = 0",
    "manual": f"regexp_matches(lower(source), '{MANUAL}')",
    "vague": f"length(description) <= 40 AND regexp_matches(lower(description), '{VAGUE}')",
    "blank": "description IS NULL",
}


def traits(book: Book, criteria: Criteria) -> str:
    """SQL for the entries with a trait that is unusual for their accounts, and their next close.

    Each trait has `NAME_chance`, which is 1 where the entry lacks it or it is usual. An entry
    that recurs month after month, or once every year, is left out.
    """
    flags = ", ".join(f"coalesce({test}, false) AS is_{name}" for name, test in TRAITS.items())
    counts = ", ".join(
        f"count_if(is_{name}) AS {name}_count,"
        f" count(DISTINCT month) FILTER (is_{name}) AS {name}_months"
        for name in TRAITS
    )
    rates = ", ".join(f"(sum({name}_count) - 0.5) / sum(history) AS {name}_rate" for name in TRAITS)
    months = book.value(f"SELECT count(DISTINCT last_day(date)) FROM {entries(book)}")
    chances = ", ".join(
        f"{_chance_sql(name, min(months, HABIT))} AS {name}_chance" for name in TRAITS
    )
    each = ", ".join(f"{name}_chance" for name in TRAITS)
    marked = book.derive(
        "journal_traits",
        f"""WITH flagged AS MATERIALIZED (
            SELECT entry_no, hash(debit_account, credit_account, currency) AS peer,
                   last_day(date) AS month, {flags}
            FROM {entries(book)} WHERE NOT carried_over
        ), habits AS MATERIALIZED (
            SELECT peer, count(*) AS history, {counts} FROM flagged GROUP BY peer
        ), weighed AS (
            SELECT *, {chances} FROM flagged JOIN habits USING (peer), (SELECT {rates} FROM habits)
        )
        -- The traits go together, so all but the rarest count for half.
        SELECT *, sqrt(least({each}) * list_product([{each}])) AS trait_chance
        FROM weighed WHERE least({each}) < {COMMON}""",
    )
    return f"""
        SELECT * REPLACE (trait_chance * IF(size < {LARGE}, 5, 1) AS trait_chance),
               size AS exposure, close_date - date < {CLOSING_DAYS} AS closing
        FROM {entries(book)} JOIN {marked} USING (entry_no)
        ASOF JOIN {closes(book, criteria)} ON close_date >= date
        WINDOW yearly AS (PARTITION BY peer, month(date), wording)
        QUALIFY count(DISTINCT close_date) OVER (PARTITION BY content) < {HABIT}
            AND (history < {HABIT} OR count(DISTINCT year(date)) OVER yearly < history)"""


def _chance_sql(trait: str, months: int) -> str:
    """A burst within fewer `months` is no habit. Any sum is round now and then by accident."""
    alike = f"IF({trait}_months >= {months}, {trait}_count - 1, 0)"
    chance = settled_chance_sql(alike, "history - 1", f"{trait}_rate")
    unusual = f"{trait}_rate < 0.5 AND {alike} < greatest({HABIT}, {COMMON} * history)"
    return f"IF(is_{trait} AND {unusual}, greatest({trait}_rate / 10, {chance}), 1)"


def unusual_traits(entry: Row) -> dict[str, str]:
    """For a row of `traits`: a word for each trait, and a sentence on how usual it is."""
    wording = {
        "round": ("round", "It is a round sum"),
        "manual": ("manual", f"It is a manual entry ({entry.source})"),
        "vague": ("thinly described", "Its description says little"),
        "blank": ("undescribed", "It has no description"),
    }
    others = count(entry.history - 1, "other entry", "other entries")
    return {
        word: f"{sentence}, like {getattr(entry, f'{name}_count') - 1 or 'none'} of the "
        f"{others} between these accounts."
        if entry.history > HABIT
        else f"{sentence}, like {getattr(entry, f'{name}_rate'):.1%} of the book's entries."
        for name, (word, sentence) in wording.items()
        if getattr(entry, f"{name}_chance") < COMMON
    }
