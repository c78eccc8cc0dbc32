"""The marks of an entry made by hand and without support, measured by its accounts' habits."""

from .....findings import Criteria
from .....findings.wording import count
from .....ledger import Book, Row
from ....profiles.journal import entries, settling_entries
from ...habit import rarity_sql
from .closes import closes
from .hits import HABIT, habit_rarity_sql

CLOSING_DAYS = 5
COMMON = 0.25  # a trait of this share of an entry's peers says nothing about it
MANUAL = "manu|journal|adjust|top.?side|divers|^(m?j[ev]?|gj|gl|od|sa|ab|man|adj)$"
VAGUE = (
    r"\b(adj|adjust\w*|plug|misc\w*|true.?up|reclass\w*|correct\w*|fix|top.?side|various|sundry"
    r"|tbd|n/a|temp|manual|to balance|as discussed|see \w+|per (cfo|ceo|m\w*g\w*t|controller)"
    r"|ajust\w*|divers|r[eé]gul\w*|korrektur|umbuchung)\b|^(je|entry|journal|other|[ -~]{1,2})$"
)
TRAITS = {
    # Two digits and then zeros, whatever the currency. In a very large sum, a 5 may follow them.
    "round": """size >= usual_size AND size::DOUBLE
        % (pow(10, floor(log10(size)) - 1) / IF(size > 30 * usual_size, 2, 1)) = 0""",
    "manual": f"regexp_matches(lower(source), '{MANUAL}')",
    "vague": f"length(description) <= 40 AND regexp_matches(lower(description), '{VAGUE}')",
    "blank": "description IS NULL AND NOT many_parties",
}
FACTORS = {
    "round_sum": (1, "A round sum, where few are"),
    "manual_entry": (0.5, "A manual entry, where few are"),
    "vague_words": (0.5, "Its description says little"),
    "blank_words": (0.5, "It has no description, where most have one"),
    "transfer": (-1.5, "A transfer between money accounts"),
}
_FACTOR_OF = dict(zip(TRAITS, FACTORS, strict=False))


def flagged(book: Book) -> str:
    """A table with `is_NAME` for each trait of each entry."""
    flags = ", ".join(f"coalesce({test}, false) AS is_{name}" for name, test in TRAITS.items())
    return book.derive(
        "journal_flags",
        f"""SELECT entry_no, hash(debit_account, credit_account, e.currency) AS peer,
                   last_day(date) AS month, {flags}
            FROM {entries(book)} AS e
            JOIN (SELECT currency, median(size::DOUBLE) AS usual_size FROM {entries(book)}
                  GROUP BY ALL) AS sizes ON sizes.currency IS NOT DISTINCT FROM e.currency
            WHERE NOT carried_over""",
    )


def traits(book: Book, criteria: Criteria) -> str:
    """SQL for the entries with a trait that is unusual for their accounts, and their next close.

    Each trait's factor is a rarity, and 0 where the entry lacks the trait or it is usual. An entry
    that settles a bill, or recurs month after month or once every year, is left out.
    """
    counts = ", ".join(
        f"count_if(is_{name}) AS {name}_count,"
        f" count(DISTINCT month) FILTER (is_{name}) AS {name}_months"
        for name in TRAITS
    )
    rates = ", ".join(f"(sum({name}_count) - 0.5) / sum(history) AS {name}_rate" for name in TRAITS)
    months = book.value(f"SELECT count(DISTINCT month) FROM {flagged(book)}")
    rarities = ", ".join(
        f"{_rarity_sql(name, min(months, HABIT))} AS {factor}"
        for name, factor in _FACTOR_OF.items()
    )
    marked = book.derive(
        "journal_traits",
        f"""WITH habits AS MATERIALIZED (
            SELECT peer, count(*) AS history, {counts} FROM {flagged(book)} GROUP BY peer
        )
        SELECT *, {rarities}, greatest({", ".join(_FACTOR_OF.values())}) AS rarity
        FROM {flagged(book)} JOIN habits USING (peer), (SELECT {rates} FROM habits)
        WHERE rarity > {rarity_sql(str(COMMON))} AND entry_no NOT IN ({settling_entries(book)})""",
    )
    return f"""
        SELECT *, size AS exposure, close_date - date < {CLOSING_DAYS} AS closing,
               kind = 'transfer' AS transfer
        FROM {entries(book)} JOIN {marked} USING (entry_no)
        ASOF JOIN {closes(book, criteria)} ON close_date >= date
        WINDOW yearly AS (PARTITION BY peer, month(date), wording)
        QUALIFY count(DISTINCT close_date) OVER (PARTITION BY content) < {HABIT}
            AND (history < {HABIT} OR count(DISTINCT year(date)) OVER yearly < history)"""


def _rarity_sql(trait: str, months: int) -> str:
    """A burst within fewer `months` is no habit. Any sum is round now and then by accident."""
    alike = f"IF({trait}_months >= {months}, {trait}_count - 1, 0)"
    rarity = habit_rarity_sql(alike, "history - 1", f"{trait}_rate")
    unusual = f"{trait}_rate < {COMMON} AND {alike} < greatest({HABIT}, {COMMON} * history)"
    return f"IF(is_{trait} AND {unusual}, least(1 + {rarity_sql(f'{trait}_rate')}, {rarity}, 3), 0)"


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
        if getattr(entry, _FACTOR_OF[name])
    }
