"""Vendors who are linked to an employee, directly or through another vendor."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row, quote_name
from ...contract import Result, check
from .matching.link_picture import cells_of, link_picture, shown
from .matching.links import WORDS, Connections, Detail, connections
from .matching.payees import paid
from .matching.people import acting_columns, actors
from .matching.stakes import Payments, payments_of

NAMES = ("name", "initial")
CLAIMANT = re.compile(r"(?i)employ|staff|expense|reimburs|mitarbeiter|salari|personn?[ae]l")
CLAIM = (
    r"expenses|expense (claim|report)|reimburs|mileage|per diem|salary|payroll|reisekost|de frais"
)
FEW_STAFF = 1_000  # among more, an initial and a surname are shared by chance
USUAL_CLAIMANTS = 4  # with this many, paying staff through the vendor list is the practice
STAFF_LINK = Scorecard(
    "staff_links",
    base=3,
    factors={
        "staff_bank": (5, "The bank account is an employee's"),
        "staff_tax": (4, "The tax id is an employee's"),
        "staff_address": (3.5, "The address is an employee's"),
        "staff_phone": (3.5, "The phone number is an employee's"),
        "staff_email": (2.5, "The email address is an employee's"),
        "staff_name": (1.5, "The name is an employee's"),
        "staff_initial": (1, "The initial and surname are an employee's"),
        "handled": (2.5, "That employee entered or approved the payments, or set the vendor up"),
        "two_steps": (0.5, "The link is hidden behind another vendor"),
        "unpaid": (-1, "Nothing was paid in the period"),
    },
    crowding=-0.5,
    matter="links",
)
SECOND_STEP = replace(STAFF_LINK, matter="second_step")  # so that it never hides the first


@dataclass(frozen=True)
class Link:
    vendor: int
    person: int
    details: tuple[Detail, ...]  # that the employee shares, the most telling first
    through: tuple[int, Detail] | None = None  # the vendor who has them, and what the two share

    @property
    def near(self) -> int:
        return self.through[0] if self.through else self.vendor

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(detail.kind for detail in self.details))

    def rows(self, linked: Connections) -> list[int]:
        steps = [(owner, detail) for detail in self.details for owner in (self.near, self.person)]
        if self.through:
            steps = [(self.vendor, self.through[1]), self.through, *steps]
        records = [owner for owner in (self.vendor, self.near, self.person) if owner >= 0]
        return list(dict.fromkeys([*records, *(linked.row_of(*step) for step in steps)]))


@check(needs=("staff",), picture=link_picture, heavy=True)
def staff_links(book: Book, criteria: Criteria) -> Result:
    """Find a vendor who shares a bank account, address, phone or name with an employee.

    Innocent explanation: an employee who is repaid expenses as a vendor, a relative's business that
    has been declared, or a namesake.

    Next step: without alerting the employee, check the register of interests, who set the vendor
    up, and the proof that anything was delivered.
    """
    book = book.whole
    linked = connections(book)
    links = _direct_links(linked)
    acts = _acts(book, {link.person for link in links})
    cells = cells_of(book, {row for link in links for row in link.rows(linked)})
    claimants = _claimants(book, linked, links, cells)

    def matters(link: Link) -> bool:
        done = acts.get((link.vendor, link.person), ())
        if link in claimants:
            return "approved" in done
        return bool(done) or link.kinds != ["initial"] or len(linked.staff) < FEW_STAFF

    links = list(filter(matters, links))
    links += _second_steps(linked, links)
    links.sort(
        key=lambda link: ((link.vendor, link.person) not in acts, list(WORDS).index(link.kinds[0]))
    )
    kept = links[: criteria.max_findings]
    cells |= cells_of(book, {row for link in kept if link.through for row in link.rows(linked)})
    payments = payments_of(
        book, [[(link.vendor, _only_account(book, linked, link))] for link in kept]
    )
    hits = [
        _hit(linked, link, own, acts.get((link.vendor, link.person), Counter()), cells)
        for link, own in zip(kept, payments, strict=True)
        if own.rows or link.vendor >= 0
    ]
    notes = [f"{len(claimants):,} vendors are employees under their own names, as for expenses."]
    return Result(hits=hits, left_out=len(links) - len(kept), notes=notes if claimants else [])


def _direct_links(linked: Connections) -> list[Link]:
    shared: defaultdict[tuple[int, int], list[Detail]] = defaultdict(list)
    for person in sorted(
        node for node in linked.graph if isinstance(node, int) and node in linked.staff
    ):
        for detail in linked.details(person):
            for vendor in linked.vendors_with(detail):
                shared[vendor, person].append(detail)
    return [Link(vendor, person, tuple(details)) for (vendor, person), details in shared.items()]


def _second_steps(linked: Connections, direct: list[Link]) -> list[Link]:
    known = {(link.vendor, link.person) for link in direct}
    further: dict[tuple[int, int], Link] = {}
    for link in direct:
        if link.kinds[0] in NAMES:
            continue
        for detail in linked.details(link.vendor):
            for vendor in linked.vendors_with(detail):
                if detail.kind not in NAMES and (vendor, link.person) not in known:
                    step = Link(vendor, link.person, link.details[:1], (link.vendor, detail))
                    further.setdefault((vendor, link.person), step)
    return list(further.values())


def _claimants(
    book: Book, linked: Connections, links: list[Link], cells: dict[int, Row]
) -> set[Link]:
    """Employees who are openly vendors: marked as such, or among many under their own names."""
    claiming = book.query(
        f"""SELECT payee FROM {paid(book)} WHERE payee IN (SELECT unnest($vendors::BIGINT[]))
        GROUP BY payee HAVING avg(regexp_matches(lower(description), '{CLAIM}')::INTEGER) > 0.5""",
        {"vendors": [link.vendor for link in links if "name" in link.kinds]},
    )
    marked: set[Link] = set()
    named: set[Link] = set()
    for link in links:
        vendor, person = cells[link.rows(linked)[0 if link.vendor >= 0 else 1]], cells[link.person]
        own, other = (
            set(re.findall(r"\w\w+", (row.name or "").lower())) for row in (vendor, person)
        )
        if (
            CLAIMANT.search(f"{vendor.vendor_type} {' '.join(own - other)}")
            and "name" in link.kinds
        ) or (own <= other and (link.vendor,) in claiming):
            marked.add(link)
        elif own and own <= other and (len(link.kinds) > 1 or link.vendor < 0):
            named.add(link)
    return marked | named if len(named) >= USUAL_CLAIMANTS else marked


def _acts(book: Book, people: set[int]) -> dict[tuple[int, int], Counter[str]]:
    """By vendor and employee: how many payments they entered or approved, and who set it up."""
    selects = [
        f"SELECT payee, {quote_name(column)}::VARCHAR AS written, '{act}' AS act FROM {paid(book)}"
        for column, act in acting_columns(book).items()
    ]
    if "vendors" in book.references and "created_by" in book.references["vendors"].fields:
        selects.append("SELECT row_id, created_by, 'set up' FROM main.vendors_fields")
    found: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    if selects and people:
        for vendor, person, act, size in book.query(
            f"""SELECT payee, person, act, count(*)
            FROM ({" UNION ALL ".join(selects)}) AS done(payee, written, act)
            JOIN {actors(book)} USING (written)
            WHERE person IN (SELECT unnest(from_json($people, '["BIGINT"]')))
            GROUP BY ALL ORDER BY ALL""",
            {"people": str(sorted(people))},
        ):
            found[vendor, person][act] = size
    return dict(found)


def _only_account(book: Book, linked: Connections, link: Link) -> int | None:
    """Where only some payments name the employee's account, the others are not at stake."""
    detail = link.details[0]
    on_payments = not book.is_reference(linked.row_of(link.near, detail))
    return (
        int(str(detail.key))
        if link.kinds == ["bank"] and on_payments and not link.through
        else None
    )


def _hit(
    linked: Connections, link: Link, payments: Payments, acts: Counter[str], cells: dict[int, Row]
) -> Hit:
    def name(owner: int, detail: Detail) -> str:
        return cells[owner if owner >= 0 else linked.row_of(owner, detail)].name

    first = link.details[0]
    near, person = name(link.near, first), cells[link.person].name
    shared = [shown(detail, cells[linked.row_of(link.person, detail)]) for detail in link.details]
    reasons = [f"{near} and employee {person} have the same {' and the same '.join(shared)}."]
    vendor, title = near, f"{near} has the {WORDS[first.kind]} of employee {person}"
    if first.kind == "bank" and payments.rows:
        title = f"{near} is paid into the bank account of employee {person}"
    if link.through:
        step = link.through[1]
        vendor = name(link.vendor, step)
        title = f"{vendor} is linked to employee {person} through {near}"
        detail = shown(step, cells[linked.row_of(link.vendor, step)])
        reasons.insert(0, f"{vendor} and {near} have the same {detail}.")
    if payments.rows:
        reasons.append(f"{vendor} had {payments}.")
    done = [
        "set the vendor up" if act == "set up" else f"{act} {size:,} of the vendor's payments"
        for act, size in acts.items()
    ]
    if done:
        reasons.append(f"{person} {' and '.join(done)}.")
    return Hit(
        rows=payments.around(link.rows(linked)),
        title=title,
        reasons=tuple(reasons),
        scorecard=SECOND_STEP if link.through else STAFF_LINK,
        factors={f"staff_{kind}": 1 for kind in link.kinds}
        | {"handled": bool(acts), "two_steps": bool(link.through), "unpaid": not payments.rows},
        exposure=payments.total,
        currency=payments.currency,
        subject=vendor,
        pattern=True,
        at_least="high" if first.kind == "bank" and not link.through else "low",
    )
