"""Ledger and hledger journals, from the transactions that `hledger print` gives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from ...batch import Batch
from ...source import FailedAssertion, Source
from ...store import Store
from .hledger_program import transactions_in
from .postings import ROUNDING, EntryNames, Posting, posting_tables, sources_of

ROOTS = {
    "asset": "assets?",
    "liability": "debts?|liabilit(y|ies)",
    "equity": "equity",
    "income": "incomes?|revenues?",
    "expense": "expenses?",
}
SIGNS = {"£": "GBP", "€": "EUR"}
# The two programs write these rules alike but mean different amounts by them.
RULE = re.compile(rb"^=", re.MULTILINE)
NOT_AUTOMATED = "Automated postings (rules that start with =) were not added."
FLAGS = {"Cleared": "*", "Pending": "!"}


def open_journal(store: Store, files: list[Path], name: str) -> Batch:
    @cache
    def full_path(file: str) -> str:
        return str(Path(file).resolve())

    sources = sources_of(files, name)
    rows: dict[str, list[Posting]] = {file: [] for file in sources}
    placed: list[tuple[Source, int, Any]] = []
    names = EntryNames()
    for transaction in transactions_in(files[0]):
        start = transaction["tsourcepos"][0]
        file = full_path(start["sourceName"])
        rows[file] += _postings(transaction, start["sourceLine"], names)
        placed.append((sources[file], start["sourceLine"], transaction))
    return Batch(
        sources=tuple(sources.values()),
        tables=posting_tables(store, sources, rows, _directive),
        failed_assertions=tuple(_failed_assertions(placed)),
        notes=(NOT_AUTOMATED,) if any(RULE.search(file.read_bytes()) for file in files) else (),
    )


def _number(amount: Any) -> Decimal:
    quantity = amount["aquantity"]
    return Decimal(quantity["decimalMantissa"]).scaleb(-quantity["decimalPlaces"])


def _commodity(amount: Any) -> str | None:
    return SIGNS.get(amount["acommodity"], amount["acommodity"]) or None


def _weight(amount: Any) -> tuple[Decimal, str | None]:
    units = _number(amount)
    cost = amount.get("acost") or amount.get("aprice")  # newer and older hledger
    if not cost:
        return units, _commodity(amount)
    price = _number(cost["contents"])
    total = units * price if cost["tag"].startswith("Unit") else price.copy_sign(units)
    return total, _commodity(cost["contents"])


@cache
def _account_type(account: str) -> str | None:
    root = account.split(":")[0].lower()
    return next((kind for kind, names in ROOTS.items() if re.fullmatch(names, root)), None)


def _postings(transaction: Any, line: int, names: EntryNames) -> Iterator[Posting]:
    """A posting in several commodities gives a row for each."""
    parts = [
        (posting, amount, *_weight(amount))
        for posting in transaction["tpostings"]
        for amount in posting["pamount"]
    ]
    day = date.fromisoformat(transaction["tdate"])
    payee, _, note = (text.strip() for text in transaction["tdescription"].partition("|"))
    content = sorted(
        f"{posting['paccount']} {weight.normalize()}" for posting, _, weight, _ in parts
    )
    name = names.next(day, [payee, note, content])
    # hledger has refused any imbalance. What is left is rounding, or a virtual posting.
    left: dict[str | None, Decimal] = defaultdict(Decimal)
    for _, _, weight, currency in parts:
        left[currency] += weight
    for posting, amount, weight, currency in parts:
        tags = [f"{tag}:{value}" for tag, value in transaction["ttags"] + posting["ptags"]]
        kind = posting.get("ptype") or posting.get("preal", "")
        yield Posting(
            line=line,
            date=day,
            amount=weight,
            currency=currency,
            account=posting["paccount"],
            account_type=_account_type(posting["paccount"]),
            vendor=payee or None,
            description=note or payee or None,
            entry=name,
            source="virtual" if "Virtual" in kind else None,
            tolerance=abs(left[currency]) + ROUNDING,
            units=_number(amount),
            commodity=_commodity(amount),
            flag=FLAGS.get(posting["pstatus"]) or FLAGS.get(transaction["tstatus"]),
            tags=" ".join(dict.fromkeys(tags)) or None,
        )


def _failed_assertions(placed: list[tuple[Source, int, Any]]) -> Iterator[FailedAssertion]:
    """Test each `= AMOUNT` as hledger would: by the postings' dates, and then in file order."""
    postings = [
        (posting["pdate"] or transaction["tdate"], transaction["tindex"], source, line, posting)
        for source, line, transaction in placed
        for posting in transaction["tpostings"]
    ]
    held: dict[tuple[str, str | None], Decimal] = defaultdict(Decimal)
    for day, _, source, line, posting in sorted(postings, key=lambda item: item[:2]):
        account = posting["paccount"]
        for amount in posting["pamount"]:
            held[account, _commodity(amount)] += _number(amount)
        if not (assertion := posting["pbalanceassertion"]):
            continue
        expected, commodity = _number(assertion["baamount"]), _commodity(assertion["baamount"])
        actual = held[account, commodity]
        if assertion["bainclusive"]:
            within = (key for key in held if key[0].startswith(f"{account}:"))
            actual += sum(held[key] for key in within if key[1] == commodity)
        if abs(actual - expected) > Decimal("1e-8"):  # hledger's JSON rounds to ten decimals
            yield FailedAssertion(
                file=source.file,
                line=line,
                date=date.fromisoformat(day),
                account=account,
                currency=commodity or "",
                expected=expected,
                actual=actual,
            )


def _directive(words: list[str]) -> str:
    known = words[0].isalpha() and len(words[0]) < 13 and (words[0].islower() or len(words[0]) == 1)
    return f"{words[0]} directive" if known else "no postings"
