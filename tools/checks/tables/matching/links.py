"""One graph of vendors, staff and the details that they share, without the hubs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from .....ledger import Book
from .addresses import buildings
from .payees import paid, vendor_records
from .people import staff_records
from .spelling import name_parts, pair_key, phone_key, tax_key

if TYPE_CHECKING:
    import networkx as nx

# With this many vendors or staff, a detail is an office block, a switchboard or a factor's account.
HUBS = {"bank": 6, "tax": 6, "address": 4, "phone": 4, "email": 4, "name": 3, "initial": 3}
WORDS = {
    "bank": "bank account",
    "tax": "tax id",
    "address": "address",
    "phone": "phone number",
    "email": "email address",
    "name": "name",
    "initial": "initial and surname",
}


class Detail(NamedTuple):
    kind: str
    key: object


class Holding(NamedTuple):
    owner: int  # a `payee` or a `person`
    row_id: int  # that shows the detail
    detail: Detail


@dataclass(frozen=True)
class Connections:
    """Nodes are owners and `Detail`s. An edge's `row_id` is a row that shows the detail."""

    graph: "nx.Graph[Any]"
    staff: range
    hubs: dict[str, int]  # how many of each kind were left out

    def details(self, owner: int) -> list[Detail]:
        return sorted(self.graph[owner], key=lambda detail: list(WORDS).index(detail.kind))

    def vendors_with(self, detail: Detail) -> list[int]:
        return sorted(owner for owner in self.graph[detail] if owner not in self.staff)

    def row_of(self, owner: int, detail: Detail) -> int:
        return self.graph[owner][detail]["row_id"]


def connections(book: Book) -> Connections:
    return book.once("connections", lambda: _connect(book))


def _connect(book: Book) -> Connections:
    import networkx as nx

    staff = book.references["staff"].ids if "staff" in book.references else range(0)
    hubs: defaultdict[str, int] = defaultdict(int)
    graph: nx.Graph[Any] = nx.Graph()
    for kind, holdings in (*_shared_keys(book), *_shared_buildings(book)):
        owners = {holding.owner for holding in holdings}
        people = sum(owner in staff for owner in owners)
        # However many vendors are paid into it, an employee's own account is no hub.
        vendors = 0 if people and kind == "bank" else len(owners) - people
        if max(people, vendors) >= HUBS[kind]:
            hubs[kind] += 1
        elif len(owners) > people:
            # Of several rows that show it, the vendor's own record is the one to cite.
            for owner, row_id, detail in sorted(holdings, key=lambda holding: holding.row_id):
                graph.add_edge(owner, detail, row_id=row_id)
    return Connections(graph, staff, dict(hubs))


def _owners(book: Book) -> list[tuple[str, str]]:
    """Each list that the book has, with a relation of its rows and their `owner`."""
    lists: list[tuple[str, str]] = []
    if "vendors" in book.references:
        lists.append(("vendors", f"(SELECT row_id, record AS owner FROM {vendor_records(book)})"))
    if "staff" in book.references:
        lists.append(("staff", f"(SELECT row_id, person AS owner FROM {staff_records(book)})"))
    return lists


def _shared_keys(book: Book) -> Iterator[tuple[str, list[Holding]]]:
    keys = {
        "phone": ("phone", phone_key("phone")),
        "mobile": ("phone", phone_key("mobile")),
        "email": ("email", "if(contains(email, '@'), lower(email), NULL)"),
        "tax_id": ("tax", tax_key("tax_id")),
    }
    selects: list[str] = []
    for table, owners in _owners(book):
        selects.append(
            f"SELECT owner, row_id, 'bank', key::VARCHAR FROM {owners} "
            "JOIN main.bank_keys USING (row_id)"
        )
        selects += [
            f"SELECT owner, row_id, '{kind}', {key} FROM {owners} "
            f"JOIN main.{table}_fields USING (row_id)"
            for field, (kind, key) in keys.items()
            if field in book.references[table].fields
        ]
    if "staff" in book.references:
        selects += _staff_only_keys(book)
    held = book.derive(
        "details_held", f"FROM ({' UNION ALL '.join(selects)}) AS held(owner, row_id, kind, key)"
    )
    shared = book.query(
        f"""FROM {held} SEMI JOIN (
            SELECT kind, key FROM {held} GROUP BY kind, key
            HAVING min(owner) < max(owner) AND min(owner) < {_first_of_staff(book)}
                AND (kind NOT IN ('name', 'initial') OR max(owner) >= {_first_of_staff(book)})
        ) USING (kind, key) ORDER BY kind, key"""
    )
    for detail, rows in groupby(shared, lambda row: Detail(row.kind, row.key)):
        yield detail.kind, [Holding(row.owner, row.row_id, detail) for row in rows]


def _first_of_staff(book: Book) -> int:
    """Staff are numbered after vendors."""
    return book.references["staff"].ids.start if "staff" in book.references else 2**62


def _staff_only_keys(book: Book) -> list[str]:
    """Names, and the accounts on payments: what matters only if an employee shares it."""
    people = staff_records(book)
    named = [f"SELECT payee, min(row_id), party FROM {paid(book)} WHERE payee < 0 GROUP BY ALL"]
    if "vendors" in book.references:
        named += [
            f"SELECT record, row_id, {field} FROM {vendor_records(book)} "
            "JOIN main.vendors_fields USING (row_id)"
            for field in ("vendor", "contact", "account_holder")
            if field in book.references["vendors"].fields
        ]
    surname = "if(length(parts[2]) = 1, parts[3], parts[2])"
    return [
        f"SELECT person, row_id, 'name', {pair_key('first', 'last')} FROM {people} "
        "WHERE length(first) > 1",
        f"SELECT person, row_id, 'initial', first[1] || ' ' || last FROM {people}",
        f"""SELECT owner, row_id, if(length(parts[1]) = 1, 'initial', 'name'),
            if(length(parts[1]) = 1, parts[1] || ' ' || {surname}, {pair_key("parts[1]", surname)})
        FROM (SELECT *, {name_parts("name")} AS parts
            FROM ({" UNION ALL ".join(named)}) AS named(owner, row_id, name))""",
        f"""SELECT payee, min(row_id), 'bank', key::VARCHAR
        FROM {paid(book)} JOIN main.bank_keys USING (row_id)
        WHERE key IN (SELECT key FROM main.bank_keys SEMI JOIN {people} USING (row_id))
        GROUP BY payee, key""",
    ]


def _shared_buildings(book: Book) -> Iterator[tuple[str, list[Holding]]]:
    selects = [
        f"SELECT owner, row_id, address FROM {owners} JOIN main.{table}_fields USING (row_id)"
        for table, owners in _owners(book)
    ]
    if "staff" in book.references and book.has("address"):
        listed = "FROM (VALUES (0, '')) WHERE false"
        if "vendors" in book.references:
            listed = (
                f"SELECT record, address FROM {vendor_records(book)} "
                "JOIN main.vendors_fields USING (row_id)"
            )
        selects.append(
            f"""SELECT payee, min(row_id), address FROM {paid(book)}
            ANTI JOIN ({listed}) AS listed(payee, address) USING (payee, address) GROUP BY ALL"""
        )
    held = book.arrays(
        f"""FROM ({" UNION ALL ".join(selects)}) AS held(owner, row_id, address)
        WHERE address IS NOT NULL ORDER BY row_id"""
    )
    owners, rows = held["owner"].tolist(), held["row_id"].tolist()
    for building in buildings(enumerate(held["address"].tolist())):
        first = rows[building[0][0]]
        yield (
            "address",
            [Holding(owners[n], rows[n], Detail("address", (first, unit))) for n, unit in building],
        )
