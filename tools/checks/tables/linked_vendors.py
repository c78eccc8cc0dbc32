"""Records of the vendor list that may be one business."""

from collections import defaultdict

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from .matching.link_picture import cells_of, link_picture, shown
from .matching.links import HUBS, WORDS, Connections, Detail, connections
from .matching.stakes import Payments, payments_of

TELLING = ("bank", "tax", "address")
LINKED = Scorecard(
    "linked_vendors",
    base=2.5,
    factors={
        "bank": (3.5, "They share a bank account"),
        "tax": (2.5, "They share a tax id"),
        "address": (1.5, "They share an address"),
        "phone": (0.5, "They share a phone number"),
        "paid": (0.5, "They were paid in the period"),
        "retired": (-1.5, "All but one of the records are blocked"),
    },
    crowding=-0.5,
    matter="links",
)


@check(needs=("vendors",), picture=link_picture, heavy=True)
def linked_vendors(book: Book, criteria: Criteria) -> Result:
    """Find vendor records that share a bank account, a tax id or an address.

    Innocent explanation: one business set up twice, companies of one group, or neighbours.

    Next step: establish who owns each, compare their invoices for any paid twice, and close the
    spare record.
    """
    book = book.whole
    linked = connections(book)
    groups: defaultdict[tuple[int, ...], list[Detail]] = defaultdict(list)
    for detail in (node for node in linked.graph if isinstance(node, Detail)):
        listed = [
            v for v in linked.vendors_with(detail) if book.is_reference(linked.row_of(v, detail))
        ]
        if len(listed) > 1 and detail.kind not in ("name", "initial"):
            groups[tuple(listed)].append(detail)
    for details in groups.values():
        details.sort(key=lambda detail: list(WORDS).index(detail.kind))
    telling = [group for group, details in groups.items() if details[0].kind in TELLING]
    telling.sort(
        key=lambda group: (TELLING.index(groups[group][0].kind), -len(groups[group]), group)
    )
    kept = telling[: criteria.max_findings]
    payments = payments_of(book, [[(vendor, None) for vendor in group] for group in kept])
    rows = {row for g in kept for v in g for d in groups[g] for row in (v, linked.row_of(v, d))}
    cells = cells_of(book, rows)
    hits = [
        _hit(linked, group, groups[group], own, cells)
        for group, own in zip(kept, payments, strict=True)
    ]
    notes = [
        f"Left out {count(size, 'hub')}: {HUBS[kind]} or more records have the same {WORDS[kind]}."
        for kind, size in linked.hubs.items()
        if kind in TELLING
    ]
    return Result(hits=hits, left_out=len(telling) - len(kept), notes=notes)


def _hit(
    linked: Connections,
    vendors: tuple[int, ...],
    details: list[Detail],
    payments: Payments,
    cells: dict[int, Row],
) -> Hit:
    names = [
        cells[v].name
        + (f" ({cells[v].number})" if cells[v].number not in (None, cells[v].name) else "")
        for v in vendors
    ]
    who = (
        " and ".join(names) if len(names) == 2 else f"{names[0]} and {len(names) - 1} other vendors"
    )
    kinds = list(dict.fromkeys(detail.kind for detail in details))
    first, *others = (shown(d, cells[linked.row_of(vendors[0], d)]) for d in details)
    reasons = [f"The vendor list gives {', '.join(names[:-1])} and {names[-1]} the same {first}."]
    reasons += [f"They also share the {other}." for other in others]
    if payments.rows:
        reasons.append(f"Between them they had {payments}.")
    return Hit(
        rows=payments.around(linked.row_of(v, detail) for detail in details for v in vendors),
        title=f"{who} have the same {' and '.join(WORDS[kind] for kind in kinds[:2])}",
        reasons=tuple(reasons),
        scorecard=LINKED,
        factors={kind: 1 for kind in kinds if kind in LINKED.factors}
        | {"paid": bool(payments.rows), "retired": sum(not cells[v].blocked for v in vendors) < 2},
        exposure=payments.total,
        currency=payments.currency,
        subject=cells[vendors[0]].name,
        at_most="medium" if kinds[0] == "address" else "high",
    )
