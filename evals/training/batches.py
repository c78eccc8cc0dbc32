"""Batches to learn from: numbers, categories and ledger entries, a few of each abnormal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

import numpy as np

from ...tools.language.batches import ENTRIES_IN_A_BATCH, VALUES_IN_A_BATCH, as_entry, as_numbers
from ..books.names import business_name
from ..books.trades import SERVICES, SUPPLIERS

Batch = list[tuple[str, bool]]  # each item, and whether it is abnormal
TRADES = SUPPLIERS | SERVICES
GOODS = [name for _, goods in TRADES.values() for name in goods]


def _abnormal(random: Random) -> list[bool]:
    share = random.uniform(0.01, 0.2)
    return [random.random() < share for _ in range(random.randint(12, VALUES_IN_A_BATCH))]


def gaussian(random: Random) -> Batch:
    """Normal values from a narrow Gaussian, and abnormal ones from one ten times as wide."""
    odd = _abnormal(random)
    values = np.array([random.gauss(0, 10 if each else 1) for each in odd])
    # A wide draw that lands among the rest cannot be told from them, and would teach guessing.
    odd = [each and abs(value) > 3 for each, value in zip(odd, values.tolist(), strict=True)]
    return list(zip(as_numbers(values, random.uniform(1, 4)), odd, strict=True))


def categorical(random: Random) -> Batch:
    pool = random.choice([[goods.split()[0] for goods in GOODS], [str(n) for n in range(-9, 40)]])
    names = random.sample(sorted(set(pool)), 12)
    usual, others = names[: random.randint(1, 4)], names[4:]
    weights = [random.uniform(0.5, 1) for _ in usual]
    return [
        (random.choice(others) if odd else random.choices(usual, weights)[0], odd)
        for odd in _abnormal(random)
    ]


@dataclass(frozen=True)
class _Posting:
    day: date
    party: str
    account: str
    amount: float
    abnormal: bool = False


def ledger(random: Random) -> Batch:
    """One or two vendors' entries, with accounts named as an ERP or as Beancount names them."""
    beancount = random.random() < 0.4
    first = random.choice([ENTRIES_IN_A_BATCH, random.randint(3, ENTRIES_IN_A_BATCH - 3)])
    postings = [
        posting
        for size in (first, ENTRIES_IN_A_BATCH - first)
        for posting in _vendors_postings(random, size, beancount)
    ]
    return [
        (
            as_entry(f"{each.day:%m-%d}", each.party, each.account, f"{each.amount:.2f}"),
            each.abnormal,
        )
        for each in postings
    ]


def _account(random: Random, beancount: bool) -> str:
    account = random.choice([account for account, _ in TRADES.values()])
    return (
        "Expenses:" + account.partition(" ")[2].title().replace(" ", "") if beancount else account
    )


def _vendors_postings(random: Random, size: int, beancount: bool) -> list[_Posting]:
    party = business_name(random, random.choice(list(TRADES)))[:20]
    account, day = _account(random, beancount), date(2025, 1, 1) + timedelta(random.randrange(60))
    level = random.choice([1, 1, 1, -1]) * 10 ** random.uniform(1, 4)
    spread = random.choice([0, 0.1, 0.4, 0.6])
    postings: list[_Posting] = []
    for _ in range(size):
        day += timedelta(30 if not spread else random.randint(1, 30))
        postings.append(_Posting(day, party, account, level * random.lognormvariate(0, spread)))
    if size >= 3 and random.random() < 0.7:
        at = random.randrange(1, size)
        wrong = random.choice(
            [
                replace(postings[at], account=_account(random, beancount)),
                replace(postings[at], amount=level * random.choice([10, 30, 100])),
                replace(
                    postings[at - 1], day=postings[at - 1].day + timedelta(random.randrange(4))
                ),
            ]
        )
        postings[at] = replace(wrong, abnormal=wrong != postings[at])
    return postings


KINDS: list[Callable[[Random], Batch]] = [gaussian, ledger, gaussian, categorical]


def generated_batch(number: int) -> Batch:
    return KINDS[number % len(KINDS)](Random(number))
