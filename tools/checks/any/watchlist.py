"""Merchant categories and phrases that call for a look."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, Field

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, ToolError, check
from ..habit import best_hits

WATCHED = Scorecard(
    "watchlist",
    base=1.5,
    factors={
        "stated_rarity": (1, "Rare in honest business, by the watch-list's `chance`"),
        "often_bought": (-0.5, "The book has more payments of this kind"),
        "name_only": (-0.5, "Only the vendor's name matches"),
    },
)


class Watch(BaseModel, extra="forbid"):
    chance: float = Field(default=1e-4, gt=0, le=1)
    categories: list[str | int] = []
    merchants: list[str] = []
    phrases: list[str] = []


class Watchlist(BaseModel, extra="forbid"):
    version: int = Field(default=1, le=1)
    replace: bool = False
    watch: dict[str, Watch] = {}


@check(needs=("payments|transactions|journal", "amount", "category|vendor|description"))
def watchlist(book: Book, criteria: Criteria) -> Result:
    """Find merchant categories, merchant names and phrases on the watch-list, such as gambling,
    jewellery, cash and gift cards. Your own list can extend or replace the standard one.

    Innocent explanation: a purchase for clients or an event, or a merchant filed under the wrong
    category.

    Next step: ask for the receipt and the business purpose.
    """
    watches = _watches(criteria)
    fields = {"category": "categories", "vendor": "merchants", "description": "phrases"}
    parameters: dict[str, object] = {}
    matches: list[str] = []
    for role, field in fields.items():
        terms = {str(t).lower(): n for n, watch in watches.items() for t in getattr(watch, field)}
        if book.has(role) and terms:
            matches.append(_matches(role))
            longest_first = sorted(terms, key=lambda term: (-len(term), term))
            parameters |= {
                f"{role}_pattern": rf"(?:^|[^\pL\pN])({'|'.join(map(_literal, longest_first))})"
                r"s?(?:$|[^\pL\pN])",
                f"{role}_terms": [
                    {"term": term, "watch": name, "prior": watches[name].chance}
                    for term, name in terms.items()
                ],
            }
    if not matches:
        return Result()
    sql = f"""
        WITH matched AS (
            FROM ({" UNION ALL ".join(matches)}) WHERE spend > 0
            QUALIFY row_number() OVER (PARTITION BY row_id ORDER BY prior, role, term) = 1
        )
        SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS exposure, watch,
               currency, party, first(matched ORDER BY spend DESC, row_id) AS largest,
               -log10(min(prior)) AS stated_rarity, largest['role'] = 'vendor' AS name_only,
               -- What the whole organisation buys often is part of its business.
               log10(sum(count(*)) OVER (PARTITION BY watch)) AS often_bought
        FROM matched GROUP BY watch, party, currency"""
    return best_hits(book, criteria, sql, _describe, WATCHED, parameters)


def _watches(criteria: Criteria) -> dict[str, Watch]:
    text = Path(__file__).with_name("watchlist.toml").read_text("utf-8")
    standard = Watchlist.model_validate(tomllib.loads(text)).watch
    if criteria.watchlist is None:
        return standard
    try:
        own = Watchlist.model_validate(tomllib.loads(criteria.watchlist.read_text("utf-8-sig")))
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).splitlines()[:3])
        raise ToolError(f"cannot use the watch-list {criteria.watchlist}: {cause}") from error
    return own.watch if own.replace else standard | own.watch


def _literal(term: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", term)


def _matches(role: str) -> str:
    return f"""
        SELECT row_id, spend, party, currency, '{role}' AS role, term, watch, prior,
               {role} AS wording, vendor, date, unit
        FROM (SELECT {role}, regexp_extract(lower({role}), ${role}_pattern, 1) AS term
              FROM (SELECT DISTINCT {role} FROM lines)
              WHERE regexp_matches(lower({role}), ${role}_pattern))
        JOIN (SELECT unnest(${role}_terms, recursive := true)) USING (term)
        JOIN (SELECT row_id, spend, party, currency, vendor, date, unit, category, description
              FROM lines) USING ({role})"""


def _describe(found: Row) -> Hit:
    largest = found.largest
    role, several = largest["role"], len(found.rows) > 1
    field = {"category": "merchant category", "vendor": "name"}.get(role, role)
    payee = f" to {largest['vendor'] or found.party}" if found.party else ""
    when = f" on {largest['date']}" if largest["date"] else ""
    buyer = f" by {largest['unit']}" if largest["unit"] else ""
    return Hit(
        rows=tuple(found.rows),
        title=f"{money(found.exposure, found.currency)}{payee} is on the watch-list: {found.watch}",
        reasons=(
            f'The {field} "{largest["wording"]}" matches "{largest["term"]}" on the watch-list.',
            f"{count(len(found.rows), 'payment')}{', the largest' if several else ' of'} "
            f"{money(largest['spend'], found.currency)}{when}{buyer}.",
        ),
        exposure=found.exposure,
        currency=found.currency,
        subject=found.party,
        at_most="high" if role == "category" else "medium",
    )
