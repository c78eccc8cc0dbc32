"""Which account of the trial balance each account of the journal is."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ...cells.locales import plain
from .balances import Balance

NUMBER = re.compile(r"([A-Za-z]{0,3}\d[\w./-]*)(?:[\s·:–-]+(.*))?|(.*?)\s*\((\d[\w.-]*)\)")


def _number_and_name(account: str | None, name: str | None = None) -> tuple[str, str]:
    text = (account or "").rpartition(":")[2] if re.match(r"\d.*:\d", account or "") else account
    found = NUMBER.fullmatch((text or "").strip())
    if not found or re.match(r"\d+(st|nd|rd|th)\b", found[0]):
        return "", _squashed(name or account or "")
    number = re.sub(r"\W", "", (found[1] or found[4]).lower()).lstrip("0")
    return number, _squashed(name or found[2] or found[3] or "")


def _squashed(name: str) -> str:
    name = re.sub(r"\(deleted\)", "", plain(name).replace("&", "and"))
    return re.sub(r"[^\w:]", "", name)


def key_of(balance: Balance) -> str:
    number, name = _number_and_name(balance.account, balance.name)
    return number or name


def match_accounts(accounts: Iterable[str], balances: Iterable[Balance]) -> dict[str, str | None]:
    """By number, by name, by the last part of the name, and then as part of a control account."""
    by_number: dict[str, str] = {}
    by_name: defaultdict[str, set[str]] = defaultdict(set)
    by_end: defaultdict[str, set[str]] = defaultdict(set)
    for balance in balances:
        number, name = _number_and_name(balance.account, balance.name)
        by_number[number] = key = number or name
        by_name[name].add(key)
        by_end[name.rpartition(":")[2]].add(key)
    by_number.pop("", None)
    roots = {number.rstrip("0"): key for number, key in by_number.items()}
    matched: dict[str, str | None] = {}
    for account in accounts:
        number, name = _number_and_name(account)
        named = (by_name[name] or by_end[name.rpartition(":")[2]]) if name else set[str]()
        only_named = min(named) if len(named) == 1 else None
        starts = [number[:length] for length in range(len(number), 2, -1)]
        longer = [start for start in starts if start in by_number]
        if number and not number.isdigit():  # 401ACME, under 401000
            longer += [roots[start] for start in starts if start in roots]
        if number in by_number:
            matched[account] = number
        elif only_named is not None and not (number and by_number):
            matched[account] = only_named
        else:
            other_width = len(number) != len(min(by_number, default=number))
            padded = roots.get(number.rstrip("0")) if other_width else None
            matched[account] = padded or next(iter(longer), only_named)
    return matched
