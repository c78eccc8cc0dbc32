"""Name the nodes of the graph of vendors and staff, and draw a finding's part of it."""

from collections.abc import Collection, Sequence
from typing import Any

from .....findings import Criteria, Links, Point
from .....ledger import Book, Row
from .links import WORDS, Detail, connections

MOST_NODES = 24


def cells_of(book: Book, row_ids: Collection[int]) -> dict[int, Row]:
    """The `name` and details in each of these rows, whichever table it is in."""
    details = "address, coalesce(phone, mobile) AS phone, email, tax_id AS tax"
    columns = {
        "vendors": f"coalesce(vendor, vendor_id) AS name, vendor_id AS number, {details}, "
        "coalesce(bank_account, iban) AS bank, blocked, vendor_type",
        "staff": f'coalesce(name, staff_id, "user") AS name, staff_id AS number, {details}, '
        "coalesce(bank_account, iban) AS bank",
        "lines": "party AS name, vendor_id AS number, address, bank_account AS bank, "
        "false AS blocked, NULL AS vendor_type",
    }
    return {
        row.row_id: row
        for table, cells in columns.items()
        if table in book.tables
        for row in book.rows_of(table, sorted(row_ids), f"row_id, {cells}")
    }


def shown(detail: Detail, row: Row) -> str:
    """Such as `address 31 Orchard Road`."""
    value = getattr(row, detail.kind, None) if detail.kind != "name" else None
    return f"{WORDS[detail.kind]} {value}" if value else WORDS[detail.kind]


def link_picture(book: Book, rows: Sequence[int], _: Criteria) -> Links | None:
    import networkx as nx

    linked = connections(book)
    owners_by_row: dict[int, set[int]] = book.once("owners by row", lambda: _owners_by_row(book))
    owners = sorted({owner for row in rows for owner in owners_by_row.get(row, ())})[:MOST_NODES]
    details = dict.fromkeys(detail for owner in owners for detail in linked.details(owner))
    shared = [d for d in details if sum(owner in linked.graph[d] for owner in owners) > 1]
    if not shared:
        return None
    graph: Any = nx.Graph()
    graph.add_edges_from((o, d) for d in shared for o in owners if o in linked.graph[d])
    row_of = {node: linked.row_of(o, d) for d in shared for o in graph[d] for node in (o, d)}
    cells = cells_of(book, {*row_of.values(), *(o for o in owners if o >= 0)})
    numbered: Any = nx.convert_node_labels_to_integers(graph)
    layout: Any = nx.spring_layout(numbered, seed=0)

    def point(node: int | Detail, x: float, y: float) -> Point:
        if isinstance(node, Detail):
            return Point(x=x, y=y, label=shown(node, cells[row_of[node]]), group="shared detail")
        name = cells[node if node >= 0 else row_of[node]].name or ""
        is_staff = node in linked.staff
        return Point(x=x, y=y, label=name, group="employee" if is_staff else "vendor")

    return Links(
        title="What these records share",
        nodes=[point(node, *layout[place].round(3)) for place, node in enumerate(graph)],
        edges=list(numbered.edges),
    )


def _owners_by_row(book: Book) -> dict[int, set[int]]:
    found: dict[int, set[int]] = {}
    for one, other, row_id in connections(book).graph.edges(data="row_id"):
        found.setdefault(row_id, set()).add(other if isinstance(one, Detail) else one)
    return found
