"""Merchant categories and phrases that call for a look."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, Field

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, ToolError, check
from ..payments.hits import Candidate, on, payment_hits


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
               first((role, term) ORDER BY spend DESC, row_id) AS found,
               -- What the whole organisation buys often is part of its business.
               min(prior) * sqrt(sum(count(*)) OVER (PARTITION BY watch))
                   * if(found[1] = 'vendor', 5, 1) AS chance
        FROM matched GROUP BY watch, party, currency"""
    return payment_hits(book, criteria, sql, _describe, parameters)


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
        SELECT row_id, spend, party, currency, '{role}' AS role, term, watch, prior
        FROM (SELECT {role}, regexp_extract(lower({role}), ${role}_pattern, 1) AS term
              FROM (SELECT DISTINCT {role} FROM lines)
              WHERE regexp_matches(lower({role}), ${role}_pattern))
        JOIN (SELECT unnest(${role}_terms, recursive := true)) USING (term)
        JOIN lines USING ({role})"""


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    role, term = facts.found
    field = {"category": "merchant category", "vendor": "name"}.get(role, role)
    several = len(facts.rows) > 1
    return case.hit(
        f"{case.money(facts.exposure)} to {case.payee} is on the watch-list: {facts.watch}",
        f'The {field} "{getattr(row, role)}" matches "{term}" on the watch-list.',
        f"{count(len(facts.rows), 'payment')}{', the largest' if several else ' of'} "
        f"{case.money(row.spend)}{on(row)}{f' by {row.unit}' if row.unit else ''}.",
        at_most="high" if role == "category" else "medium",
    )
