"""Rows that the adapter from `crossfoot train` picks out of their batch."""

import logging
import time
from pathlib import Path

from ....findings import Criteria, Scorecard, Table
from ....ledger import Book
from ...contract import NotApplicable, Result, ToolError, check
from ...language.base_model import load_base_model
from ...language.batches import Picks, picks
from ...language.checkpoints import load_adapter, read_checkpoint
from ...language.training import duration
from ...profiles.columns import row_ids
from ..strange_rows import row_hit, rows_in_brief
from .outstanding import LISTED, outstanding

PICKED = Scorecard("trained", 1, {"deviations": (0.5, "Picked out by the trained model")})
GENERATED = "generated"  # how the data of `crossfoot train` starts


@check(on_request=True, heavy=True)
def trained(book: Book, criteria: Criteria) -> Result:
    """Find the rows that the adapter from `crossfoot train` picks out of a batch of their like. It
    takes minutes, and needs --adapter.

    Innocent explanation: a real one-off; the model has seen only generated data.

    Next step: compare the row with the others of its vendor or account.
    """
    if not (adapter := criteria.adapter):
        raise NotApplicable("needs --adapter, from `crossfoot train`")
    found = book.whole.once(
        adapter, lambda: adapter_picks(book.whole, adapter, criteria.time_budget)
    )
    ranked, deviations, raised = outstanding(found.scores, row_ids(book), criteria)
    hits = [
        row_hit(
            facts,
            f"Abnormal {found.about[row]}" if found.about else "Unlike its neighbours",
            ["The trained model picked this out of a batch of rows like it."],
            PICKED,
            {"deviations": min(deviations[row], 8)},
        )
        for row, facts in zip(raised, rows_in_brief(book, raised), strict=True)
    ]
    rows: list[list[object]] = [
        [row, round(float(found.scores[row]), 3)] for row in ranked[:LISTED]
    ]
    return Result(
        hits=hits,
        notes=[f"The model read {len(ranked):,} of {book.size:,} rows within --time-budget."],
        table=Table(title="The most abnormal rows", columns=["row_id", "score"], rows=rows),
    )


def adapter_picks(book: Book, adapter: Path, seconds: float) -> Picks:
    deadline = time.monotonic() + seconds
    checkpoint = read_checkpoint(adapter)
    if not checkpoint or not checkpoint.data.startswith(GENERATED):
        raise ToolError(f"{adapter} holds no adapter from `crossfoot train`")
    limit = f", for {duration(seconds)} at most" if seconds < float("inf") else ""
    logging.getLogger("crossfoot").warning(f"trained runs {checkpoint.base_model} here{limit}.")
    model = load_base_model(checkpoint.base_model)
    load_adapter(adapter, model)
    return picks(book, model, deadline)
