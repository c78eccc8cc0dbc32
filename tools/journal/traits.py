"""The marks of an entry made by hand and without support, weighed by its accounts' habits."""

from ...findings import Criteria
from ...findings.wording import count
from ...ledger import Book, Row
from .closes import closes
from .hits import settled_chance_sql
from .tables import entries

CLOSING_DAYS = 5
COMMON = 0.25  # a trait of this share of an entry's peers says nothing about it
MANUAL = "manu|journal|adjust|top.?side|divers|^(m?j[ev]?|gj|gl|od|sa|ab|man|adj)$"
VAGUE = (
    r"\b(adj|adjust\w*|plug|misc\w*|true.?up|reclass\w*|correct\w*|fix|top.?side|various|sundry"
    r"|tbd|n/a|temp|manual|to balance|as discussed|see \w+|per (cfo|ceo|m\w*g\w*t|controller)"
    r"|ajust\w*|divers|r[eé]gul\w*|korrektur|umbuchung)\b|^(je|entry|journal|other|.{1,2})$"
)
TRAITS = {
    "round": "size >= 1000 AND size % 500 = 0",
    "manual": f"regexp_matches(lower(source), '{MANUAL}')",
    "vague": f"length(description) <= 40 AND regexp_matches(lower(description), '{VAGUE}')",
    "blank": "description IS NULL",
}


def traits(book: Book, criteria: Criteria) -> str:
    """SQL for the entries with a trait that is unusual for their accounts, and their next close.

    Each trait has `NAME_chance`, which is 1 where the entry lacks it or it is usual.
    """
    flags = ", ".join(f"coalesce({test}, false) AS is_{name}" for name, test in TRAITS.items())
    counts = ", ".join(f"count(*) FILTER (is_{name}) AS {name}_count" for name in TRAITS)
    rates = ", ".join(f"(sum({name}_count) - 0.5) / sum(history) AS {name}_rate" for name in TRAITS)
    chances = ", ".join(
        f"CASE WHEN is_{name} AND {name}_count - 1 < greatest(3, {COMMON} * history)"
        f" AND {name}_rate < 0.5"
        f" THEN {settled_chance_sql(f'{name}_count - 1', 'history - 1', f'{name}_rate')}"
        f" ELSE 1 END AS {name}_chance"
        for name in TRAITS
    )
    each = ", ".join(f"{name}_chance" for name in TRAITS)
    marked = book.derive(
        "journal_traits",
        f"""WITH flagged AS MATERIALIZED (
            SELECT entry_no, hash(debit_account, credit_account, currency) AS peer, {flags}
            FROM {entries(book)} WHERE NOT carried_over
        ), habits AS MATERIALIZED (
            SELECT peer, count(*) AS history, {counts} FROM flagged GROUP BY peer
        ), weighed AS (
            SELECT *, {chances} FROM flagged JOIN habits USING (peer), (SELECT {rates} FROM habits)
        )
        -- The traits go together, so all but the rarest count for half.
        SELECT *, sqrt(least({each}) * list_product([{each}])) AS trait_chance
        FROM weighed WHERE least({each}) < 1""",
    )
    return f"""
        SELECT *, size AS exposure, close_date - date < {CLOSING_DAYS} AS closing
        FROM {entries(book)} JOIN {marked} USING (entry_no)
        ASOF JOIN {closes(book, criteria)} ON close_date >= date"""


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
        word: f"{sentence}, as with {getattr(entry, f'{name}_count') - 1 or 'none'} of the "
        f"{others} between these accounts."
        if entry.history > 1
        else f"{sentence}, as with {getattr(entry, f'{name}_rate'):.1%} of the book's entries."
        for name, (word, sentence) in wording.items()
        if getattr(entry, f"{name}_chance") < 1
    }
