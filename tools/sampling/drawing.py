"""Define the population of a book, say what it leaves out, and draw from it."""

from collections.abc import Sequence

import numpy as np

from ...findings.models.sample import Group, Item, Sample, SamplePlan
from ...ledger import Book
from ..contract import ToolError
from ..slices import Slice
from .design import chances, select, size_and_interval

MOST_ITEMS = 100_000


def draw(book: Book, plan: SamplePlan) -> Sample:
    if not book.has("amount"):
        raise ToolError("a sample needs amounts; name their column with --map amount=COLUMN")
    with Slice(account=plan.account).of(book.audited) as part:
        value = ("-" if plan.credits else "") + ("amount" if book.kind == "journal" else "spend")
        population, left_out = _groups(part, value, plan)
        size, interval = size_and_interval(population.total or plan.materiality, plan)
        rows = part.arrays(
            f"""SELECT row_id, ({value})::DOUBLE AS value FROM lines
                WHERE currency IS NOT DISTINCT FROM $currency AND {value} <> 0 ORDER BY row_id""",
            {"currency": population.currency},
        )
        ids, values = np.asarray(rows["row_id"]), np.asarray(rows["value"])
        chance = chances(values[values > 0], float(interval), plan.method)
        if chance.sum() > MOST_ITEMS:
            raise ToolError(f"the sample would pass {MOST_ITEMS:,} items; raise --materiality")
        chosen = select(chance, plan.seed, plan.method)
        # A journal's other side is no exception: it is half of every entry.
        large = ids[values <= -float(interval)] if book.kind != "journal" else ids[:0]
        return Sample(
            size=size if plan.method == "monetary" else len(chosen),
            interval=interval,
            plan=plan,
            population=population,
            left_out=left_out,
            items=_items(part, ids[values > 0][chosen].tolist(), chance[chosen].tolist()),
            large_credits=_items(part, large.tolist(), [0] * len(large)),
        )


def _groups(book: Book, value: str, plan: SamplePlan) -> tuple[Group, list[Group]]:
    sides = ["Debits", "Credits"] if book.kind == "journal" else ["Payments", "Credits"]
    wanted, opposite = reversed(sides) if plan.credits else sides
    names = {1: wanted, -1: opposite, 0: "Zero amounts", None: "Rows with no readable amount"}
    groups = [
        Group(name=names[row.sign], rows=row.rows, total=row.total, currency=row.currency)
        for row in book.query(
            f"""SELECT sign({value}) AS sign, currency, count(*) AS rows, sum(abs(amount)) AS total
                FROM lines GROUP BY ALL ORDER BY sign DESC, rows DESC, currency"""
        )
    ]
    offered = [group for group in groups if group.name == wanted]
    asked = (plan.currency or "").upper()
    chosen = [group for group in offered if not asked or (group.currency or "").upper() == asked]
    if not chosen:
        raise ToolError(f"there are no {wanted.lower()} to sample{f' in {asked}' if asked else ''}")
    return chosen[0], [group for group in groups if group != chosen[0]]


def _items(book: Book, ids: Sequence[int], chances: Sequence[float]) -> list[Item]:
    columns = """file, sheet, line, abs(amount) AS amount, date AS day, vendor AS party, account,
        coalesce(invoice, entry, id) AS reference, description"""
    items = [
        Item(chance=chance, **row._asdict())
        for row, chance in zip(book.rows(ids, columns), chances, strict=True)
    ]
    return sorted(items, key=lambda item: (item.file, item.sheet or "", item.line))
