"""Roll one set of balances forward to the next, allowing for the close of a year."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from ...cells.locales import plain

ZERO = Decimal(0)
RETAINED = (
    r"retained|accumulated (profit|surplus|fund|earn)|reserves?\b|profit (and|&) loss|p ?& ?l"
    r"|gewinnvortrag|verlustvortrag|report a nouveau|resultat|resultados?|utili|winstreserve"
)
EQUITY = re.compile(rf"{RETAINED}|equity|[ck]apita+l|owner|common stock|net assets")
RESULT = re.compile(
    r"expense|income|revenue"
    r"|\b(sales|cost of|rent|wages|salaries|fees|purchases|travel|utilities)\b"
    r"|repairs|advertising|aufw[ae]nd|erlose|ventes|achats|ventas|compras|gastos"
)
CARRIED = re.compile(r"pa(id|yable|yment)|accru|defer|unearn|receiv|tax|vat|ledger|control|deposit")
STANDING = re.compile(
    r"debtor|creditor|receivable|payable|bank|cash|stock|inventory|loan|[ck]apital"
)
CREDITS = re.compile(r"payable|creditor|loan|accru|liabilit|sales|income|revenue")
Figures = Mapping[str, Decimal]  # by account


@dataclass(frozen=True)
class Chart:
    names: Mapping[str, str]
    types: Mapping[str, str | None]

    def is_equity(self, account: str) -> bool:
        kind = self.types.get(account)
        return kind == "equity" or (not kind and bool(EQUITY.search(plain(self.names[account]))))

    def signs(self, account: str, changes: Iterable[Decimal], moved: Decimal) -> tuple[int, ...]:
        """Those that a balance printed without its sign may have."""
        kind, name = self.types.get(account), plain(self.names[account])
        is_credit = kind in ("liability", "income") or (not kind and CREDITS.search(name))
        fits = any(abs(change) == abs(moved) for change in changes)
        return (-1,) if is_credit and not fits else (1, -1)

    def is_result(self, account: str) -> bool:
        if kind := self.types.get(account):
            return kind in ("income", "expense")
        name = plain(self.names[account])
        return bool(RESULT.search(name)) and not CARRIED.search(name) and not EQUITY.search(name)

    def is_standing(self, account: str) -> bool:
        """Whether its name suggests the balance sheet, so that only an exact fit closes it."""
        return bool(STANDING.search(plain(self.names[account])))

    def is_retained(self, account: str) -> bool:
        return self.is_equity(account) and bool(re.search(RETAINED, plain(self.names[account])))


@dataclass(frozen=True)
class Rolled:
    opening: Decimal
    movement: Decimal
    closing: Decimal
    after_close: bool = False

    @property
    def gap(self) -> Decimal:
        return self.closing - self.opening - self.movement


def roll(
    chart: Chart,
    opening: Figures,
    before_close: Figures | None,
    movement: Figures,
    closing: Figures,
    unsigned: bool,
) -> dict[str, Rolled]:
    """`before_close` is the part of the movement up to a year end, if one is supposed."""
    rolled: dict[str, Rolled] = {}
    closed = ZERO
    for account in sorted({*opening, *movement, *closing}):
        first, moved, last = (f.get(account, ZERO) for f in (opening, movement, closing))
        kind = chart.types.get(account)
        signs = chart.signs(account, (last - first, last), moved) if unsigned else (1,)
        ways = [(Rolled(sign * first, moved, sign * last), ZERO) for sign in signs]
        closable = kind not in ("asset", "liability") and not chart.is_retained(account)
        if before_close is not None and closable:
            early = before_close.get(account, ZERO)
            afresh = [
                (Rolled(ZERO, moved - early, s * last, True), s * first + early) for s in signs
            ]
            if chart.is_result(account):
                ways = afresh + [way for way in ways if not way[0].gap]
            elif chart.is_standing(account):
                ways += [way for way in afresh if not way[0].gap]
            else:
                ways += afresh
        rolled[account], carried = min(ways, key=lambda way: abs(way[0].gap))
        closed += carried
    return _with_result(chart, rolled, closed, unsigned) if closed else rolled


def _with_result(
    chart: Chart, rolled: dict[str, Rolled], result: Decimal, unsigned: bool
) -> dict[str, Rolled]:
    """Carry the year's result to equity, which may share it out among several accounts."""
    equity = [account for account in rolled if chart.is_equity(account)]
    if sum(rolled[account].gap for account in equity) == result:
        shares = {account: rolled[account].gap for account in equity}
        return rolled | {a: _plus(rolled[a], share) for a, share in shares.items() if share}
    ways = [
        (account, _plus(Rolled(sign * was.opening, was.movement, sign * was.closing), result))
        for account, was in rolled.items()
        for sign in ((1, -1) if unsigned else (1,))
        if chart.types.get(account) in (None, "equity")
    ]
    if not ways:
        return rolled
    exact = [way for way in ways if not way[1].gap]
    named = [way for way in ways if chart.is_retained(way[0])]
    account, carried = min(exact or named or ways, key=lambda way: abs(way[1].gap))
    return rolled | {account: carried}


def _plus(rolled: Rolled, share: Decimal) -> Rolled:
    return Rolled(rolled.opening + share, rolled.movement, rolled.closing, True)


def month_ends(first: date, last: date) -> Iterator[date]:
    day = first
    while (day := (day.replace(day=28) + timedelta(4)).replace(day=1)) - timedelta(1) <= last:
        yield day - timedelta(1)


def result_accounts(chart: Chart, rolled: Mapping[str, Rolled]) -> set[str]:
    """Those that start each year at nil: by their type, their name, or their class of numbers."""
    classes: defaultdict[str, list[bool]] = defaultdict(list)
    for account, one in rolled.items():
        if "4" <= account[:1] <= "9":
            classes[account[0]].append(not one.gap)

    def is_result(account: str) -> bool:
        agreeing = [] if chart.types.get(account) else classes[account[:1]]
        return chart.is_result(account) or 2 * sum(agreeing) > len(agreeing) > 2

    return set(filter(is_result, rolled))
