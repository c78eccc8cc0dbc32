"""Purchases that do not belong with the rest of their vendor's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ....findings import Criteria, Hit, Point, Points
from ....findings.wording import count, money, quoted
from ....ledger import Book, Row
from ...contract import Result, check
from ...embeddings.nearness import Positions, plane
from ..candidates import together
from ..habit import best_hits
from .odd_items.scores import survey
from .odd_items.signs import LEAN, PurchaseSigns

MAPPED = 80  # other items in a picture


def item_map(book: Book, rows: Sequence[int], criteria: Criteria) -> Points | None:
    found = survey(book, criteria)
    odd = " UNION ".join(f"SELECT position FROM {table}" for _, table in found.odd)
    query = f"SELECT row_id, position FROM ({found.rows}) WHERE position IN ({odd})"
    reported: dict[int, int] = book.once(query, lambda: dict(book.query(query)))
    position = next((reported[row] for row in rows if row in reported), None)
    if position is None:
        return None
    signs = found.signs
    company, others = _company(signs, position)
    shown = [position, *others[:MAPPED]]
    if len(shown) < 3:
        return None
    places = plane(signs.vectors[signs.wording[shown]])
    return Points(
        title=f"This item among others {company}",
        note="Each point is a description. The nearer two points, the more alike their meaning.",
        points=[
            Point(x=x, y=y, label=signs.purchases[at].example[:80], marked=at == position)
            for at, (x, y) in zip(shown, places.tolist(), strict=True)
        ],
    )


@check(needs=("description", "party|payments"), picture=item_map, heavy=True)
def items(book: Book, criteria: Criteria) -> Result:
    """Find purchases whose description does not belong with the rest of the vendor's, such as
    software from a fruit supplier, or that read like private spending foreign to this book.
    Delivery, freight and tax lines are never reported.

    Innocent explanation: a one-off need met by a handy supplier, a gift or prize with a business
    purpose, or a carelessly written description.

    Next step: ask for the itemised receipt, who received the goods, and the business purpose.
    """
    found = survey(book, criteria)
    results = [
        best_hits(
            book,
            criteria,
            f"""FROM (SELECT position, list(row_id ORDER BY row_id) AS rows, currency,
                             sum(abs(amount)) AS exposure
                      FROM ({found.rows}) SEMI JOIN {table} USING (position) GROUP BY ALL)
                JOIN {table} USING (position)""",
            partial(_hit, found.signs),
            scorecard=card,
        )
        for card, table in found.odd
    ]
    return replace(together(*results), notes=[found.note])


def _hit(signs: PurchaseSigns, row: Row) -> Hit:
    purchase, kind = signs.purchases[row.position], signs.private_kind(row.position)
    company, others = _company(signs, row.position)
    item = quoted(purchase.example) + (f" from {purchase.party}" if purchase.party else "")
    cost = f" for {money(row.exposure, row.currency)}" if row.exposure is not None else ""
    times = f", in {count(len(row.rows), 'row')}" if len(row.rows) > 1 else ""
    account = f" and charged to {purchase.account}" if purchase.account else ""
    reasons = [f"{item} was bought{cost}{times}{account}."]
    if kind:
        reasons.append(f"It reads like private spending on {kind}.")
    if purchase.party and purchase.vendor_rows < LEAN:
        known = count(purchase.vendor_rows, "other purchase")
        reasons.append(f"This vendor has {known}, too few to judge by.")
    if len(others):
        likeness = signs.vectors[signs.wording[others]] @ signs.vectors[signs.wording[row.position]]
        usual = ", ".join(quoted(signs.purchases[at].example, 40) for at in others[:3])
        nearest = quoted(signs.purchases[others[np.argmax(likeness)]].example, 40)
        reasons += [
            f"Other purchases {company} include {usual}.",
            f"The nearest in meaning, of {len(others):,} compared, is {nearest}: "
            f"{max(likeness.max(), 0):.1f} on a scale from 0 (unrelated) to 1 (the same).",
        ]
    return Hit(
        rows=tuple(row.rows),
        title=f"{'Reads like a private purchase' if kind else 'Unusual item'}: {item}",
        reasons=tuple(reasons),
        exposure=row.exposure,
        currency=row.currency,
        subject=purchase.party,
    )


def _company(signs: PurchaseSigns, position: int) -> tuple[str, Positions]:
    """What the purchase is mainly judged against: its name and members, most used first."""
    purchase = signs.purchases[position]
    choices = [
        (f"from {purchase.party}", signs.vendors.get(purchase.party or "")),
        (f"in {purchase.account}", signs.accounts.get(purchase.account or "")),
    ]
    if purchase.vendor_rows < LEAN:
        del choices[0]
    name, members = next(
        ((name, members) for name, members in choices if members is not None and len(members) > 1),
        ("in this book", np.arange(len(signs.purchases))),
    )
    others = members[signs.wording[members] != signs.wording[position]]
    others = others[np.argsort(-signs.uses[others], kind="stable")]
    return name, others[np.sort(np.unique(signs.wording[others], return_index=True)[1])]
