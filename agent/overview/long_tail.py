"""The rarest merchants, items or entries of a book, each in one line."""

from dataclasses import dataclass

from ...findings.wording import count, money
from ...ledger import Book, Row
from ..text import clip, one_line, quoted

MOST_ROWS = 30  # in one group; more is a habit
GROUPS_OF_A_VENDOR = 3


@dataclass(frozen=True)
class Oddity:
    rows: tuple[int, ...]  # the largest first
    whose: str  # lines with the same go in one batch
    title: str
    line: str


def long_tail(book: Book, most: int) -> list[Oddity]:
    """The oddest first. Empty where the book has no names or words to judge."""
    if book.kind == "journal":
        return [_entry(row) for row in book.audited.query(ENTRIES, {"most": most})]
    if not (book.has("party") or book.has("description")):
        return []
    return [_purchase(row) for row in book.audited.query(PURCHASES, {"most": most})]


def _rarity(value: str, among: str = "") -> str:
    """How surprising a group's value is, over the groups of the book or of a part of it."""
    part = f"PARTITION BY {among}" if among else ""
    both = ", ".join(filter(None, [among, value]))
    return f"ln(count(*) OVER ({part}) / count(*) OVER (PARTITION BY {both}))"


# Digits are dropped from a memo, or every order number would make an item of its own.
WORDS = "trim(regexp_replace(lower(description), '[^\\pL]+', ' ', 'g'))"
ONLINE = r"(?i)www|\.[a-z]{2,4}\b|\*|paypal|online"  # in a merchant's name
USUAL_CURRENCY = "(SELECT mode(original_currency ORDER BY original_currency) FROM lines)"
# Without the file's own columns, whose names could hide those that the queries give.
ROLES = """(SELECT row_id, date, amount, spend, currency, original_currency, party, vendor, unit,
    category, account, description, entry, source, "user" FROM lines)"""
PURCHASES = f"""
    WITH groups AS (
        SELECT party, unit, {WORDS} AS words, date_trunc('month', date) AS month, currency,
               min(vendor) AS written,
               min(category) AS category, min(account) AS account, min(description) AS description,
               min(date) AS first, max(date) AS last,
               nullif(min(original_currency), {USUAL_CURRENCY}) AS paid_in,
               count(*) AS size, sum(spend) AS total, min(spend) AS least, max(spend) AS most,
               bool_or(isodow(date) > 5) AS at_weekend, count(DISTINCT spend) < size AS is_repeated,
               bool_or(regexp_matches(vendor, '{ONLINE}')) AS is_online,
               list(row_id ORDER BY spend DESC, row_id) AS rows
        FROM {ROLES} WHERE coalesce(spend, 1) > 0 AND coalesce(party, description) IS NOT NULL
        GROUP BY party, unit, words, month, currency
    ), scored AS (
        SELECT *, sum(size) OVER (PARTITION BY party) AS party_rows,
               count(DISTINCT month) OVER (PARTITION BY party) AS party_months,
               ln(count(*) OVER () / party_months) + {_rarity("currency, paid_in")} / 2
               + {_rarity("category, account")} / 2 + {_rarity("words", "party")} / 2
               + {_rarity("at_weekend")} + {_rarity("is_online")} + {_rarity("is_repeated")} / 2
               + ln(least(size, 3)) AS oddness
        FROM groups
    )
    FROM scored WHERE size <= {MOST_ROWS}
    QUALIFY party IS NULL OR row_number() OVER (
        PARTITION BY party ORDER BY round(oddness, 6) DESC, rows[1]) <= {GROUPS_OF_A_VENDOR}
    ORDER BY round(oddness, 6) DESC, total DESC, rows[1] LIMIT $most"""
ENTRIES = f"""
    WITH entries AS (
        SELECT min(date) AS first, min(description) AS description, min({WORDS}) AS words,
               min(party) AS party, min("user") AS who, min(source) AS source,
               min(currency) AS currency, sum(greatest(amount, 0)) AS total,
               arg_max(account, (amount, row_id)) AS debited,
               arg_min(account, (amount, row_id)) AS credited,
               list(row_id ORDER BY abs(amount) DESC, row_id) AS rows
        FROM {ROLES} WHERE amount <> 0 GROUP BY coalesce(entry, row_id::VARCHAR)
    ), scored AS (
        SELECT *, count(*) OVER (PARTITION BY debited, credited) AS alike,
               {_rarity("debited, credited")} + {_rarity("words")} + {_rarity("party")} / 2
               + {_rarity("who", "debited")} + ln(1 + total) / 4 AS oddness
        FROM entries
    )
    FROM scored
    QUALIFY row_number() OVER (
        PARTITION BY debited, credited, words ORDER BY round(oddness, 6) DESC, rows[1]) = 1
    ORDER BY round(oddness, 6) DESC, total DESC, rows[1] LIMIT $most"""


def _purchase(group: Row) -> Oddity:
    total = money(group.total, group.currency) if group.total else ""
    spent = total
    if group.size > 1 and total:
        each = f"{money(group.least)} to {money(group.most)}"
        spent = f"{group.size} charges of {each if group.least < group.most else money(group.most)}"
        spent += f" {group.currency}" if group.currency else ""
    days = f"{group.first:%a %Y-%m-%d}" if group.first else ""
    if group.last != group.first:
        days += f" to {group.last}"
    facts = [
        _named("", group.written or group.party, 40),
        _named("for", group.description, 70),
        _named("type", group.category or group.account, 40),
        _named("by", group.unit, 30),
        spent + (f" billed in {quoted(group.paid_in, 8)}" if group.paid_in else ""),
        days,
        f"{group.party_rows:,} in book" if group.party and group.party_rows > group.size else "",
    ]
    name = clip(one_line(group.written or group.party or group.description), 60)
    what = f"{count(group.size, 'payment')} totalling {total}" if group.size > 1 else total
    title = f"{what} to {name}" if total and group.party else f"{name} {total}".strip()
    return Oddity(
        tuple(group.rows),
        group.party or name,
        f"{title} may not belong here",
        " | ".join(filter(None, facts)),
    )


def _entry(entry: Row) -> Oddity:
    total = money(entry.total, entry.currency)
    facts = [
        _named("Dr", entry.debited, 40),
        _named("Cr", entry.credited, 40),
        total,
        _named("", entry.description, 70),
        _named("with", entry.party, 30),
        _named("by", entry.who, 20),
        f"{entry.first:%a %Y-%m-%d}" if entry.first else "",
        f"{entry.alike:,} on these accounts" if entry.alike > 1 else "",
    ]
    title = f"An entry of {total} to {clip(one_line(entry.debited or ''), 60)}"
    return Oddity(
        tuple(entry.rows[:MOST_ROWS]),
        str(entry.rows[0]),
        f"{title} may not belong here",
        " | ".join(filter(None, facts)),
    )


def _named(label: str, text: str | None, length: int) -> str:
    return f"{label} {quoted(text, length)}".lstrip() if text else ""
