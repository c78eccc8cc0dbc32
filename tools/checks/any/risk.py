import numpy as np
from pydantic import Field

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import NotApplicable, Options, Result, ToolError, check
from ...learning.model import RiskModel, risk_model
from ...network.picture import neighbourhood_picture
from ...profiles.columns import Integers
from ...profiles.giveaways import giveaways

LEAST_PROBABILITY = 0.05


class Risk(Options):
    row: int | None = Field(default=None, description="Explain only this row_id")


@check(needs=("label",), picture=neighbourhood_picture, heavy=True)
def risk(book: Book, options: Risk, criteria: Criteria) -> Result:
    """Learn from the rows whose outcome is known, and give each other row a probability of fraud
    from its own columns, the rows that it is linked to, and their earlier outcomes.

    Innocent explanation: an honest customer who resembles earlier frauds, or who shares a card
    range or a device model with them.

    Next step: confirm the transaction with its owner, and compare it with the linked frauds.
    """
    warnings = [
        f"Warning: {column.name} gives the label away, so it was left out."
        for column in giveaways(book)
    ]
    try:
        model = risk_model(book)
    except NotApplicable as reason:
        raise NotApplicable(". ".join([str(reason), *warnings])) from None
    if options.row is not None:
        return Result(notes=[_one_row(model, options.row)])
    order = np.argsort(-model.probabilities, kind="stable")
    threshold = min(max(LEAST_PROBABILITY, 2 * model.base_rate), (1 + model.base_rate) / 2)
    likely = order[model.probabilities[order] >= threshold]
    decided = np.isin(model.row_ids[likely], list(criteria.decided_rows))
    kept = likely[(np.arange(len(likely)) < criteria.max_findings) | decided]
    return Result(
        hits=_hits(book, model, kept),
        left_out=len(likely) - len(kept),
        notes=[*warnings, _method(model, threshold)],
    )


def _hits(book: Book, model: RiskModel, places: Integers) -> list[Hit]:
    rows = book.rows(model.row_ids[places].tolist(), "row_id, amount, currency, party")
    chances = model.probabilities[places].tolist()
    return [
        Hit(
            rows=(row.row_id,),
            probability=probability,
            title=f"Resembles known fraud ({_percent(probability)} likely)"
            + (f": {row.party}" if row.party else ""),
            reasons=(*reasons, _verdict(model, probability)),
            exposure=None if row.amount is None else abs(row.amount),
            currency=row.currency,
            subject=row.party,
        )
        for row, probability, reasons in zip(rows, chances, model.reasons(places), strict=True)
    ]


def _one_row(model: RiskModel, row_id: int) -> str:
    places = np.flatnonzero(model.row_ids == row_id)
    if not len(places):
        raise ToolError(f"row {row_id} has a known outcome, or is not in the book")
    probability = float(model.probabilities[places[0]])
    reasons = model.reasons(places)[0] if probability > model.base_rate else []
    return " ".join([f"row {row_id}:", _verdict(model, probability), *reasons])


def _verdict(model: RiskModel, probability: float) -> str:
    return (
        f"The probability of fraud is {_percent(probability)}, against "
        f"{_percent(model.base_rate)} among rows with a known outcome."
    )


def _method(model: RiskModel, threshold: float) -> str:
    tested = "Too few outcomes are known to test the probabilities, so they are rough."
    if model.held_out_auroc is not None:
        tested = f"On a fifth of those, held out, AUROC was {model.held_out_auroc:.2f}."
    linked = "; ".join(key.name for key in model.keys)
    return (
        f"Learned from {count(model.frauds, 'fraud')} and {count(model.honest, 'honest row')}. "
        f"{tested} Scored {count(len(model.rows), 'row')}, and listed those from "
        f"{_percent(threshold)}." + (f" Rows were linked by: {linked}." if linked else "")
    )


def _percent(share: float) -> str:
    if share > 0.99:
        return "over 99%"
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}" if share >= 0.001 else "under 0.1%"
