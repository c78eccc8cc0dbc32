"""Project a sample's errors to its population, with the Stringer bound on overstatement."""

from collections.abc import Sequence
from decimal import Decimal

from ...findings.models.sample import Evaluation, Sample
from ...findings.wording import count, money
from .design import reliability_factor


def upper_bound(projections: Sequence[float], interval: float, confidence: float) -> float:
    """Each sampled overstatement, largest first, is raised by its step in the Poisson limit."""
    factors = [reliability_factor(errors, confidence) for errors in range(len(projections) + 1)]
    steps = zip(sorted(projections, reverse=True), factors, factors[1:], strict=False)
    return interval * factors[0] + sum(error * (high - low) for error, low, high in steps)


def evaluate(sample: Sample) -> Evaluation:
    errors = [
        (item.amount - item.audited, item.chance)
        for item in sample.items
        if item.audited is not None
    ]
    known = sum((error for error, _ in errors if error > 0), Decimal(0))
    if waiting := len(sample.items) - len(errors):
        return Evaluation(
            outcome="incomplete",
            conclusion=f"No conclusion yet: {waiting:,} of {count(len(sample.items), 'item')} "
            "still need an audited value.",
            audited=len(errors),
            known=known,
        )
    certain = sum(float(error) for error, chance in errors if error > 0 and chance >= 1)
    sampled = [float(error) / chance for error, chance in errors if error > 0 and chance < 1]
    understated = sum(-float(error) / chance for error, chance in errors if error < 0)
    projected = bound = certain + sum(sampled)
    if len(sample.items) < sample.population.rows:  # or else nothing was left to chance
        bound = certain + upper_bound(sampled, float(sample.interval), sample.plan.confidence)
    acceptable = _cents(bound) <= sample.plan.materiality
    return Evaluation(
        outcome="acceptable" if acceptable else "not acceptable",
        conclusion=_conclusion(sample, _cents(projected), _cents(bound), acceptable),
        audited=len(errors),
        known=known,
        projected=_cents(projected),
        upper_bound=_cents(bound),
        projected_understatement=_cents(understated),
    )


def _cents(amount: float) -> Decimal:
    return Decimal(f"{amount:.2f}")


def _conclusion(sample: Sample, projected: Decimal, bound: Decimal, acceptable: bool) -> str:
    currency, plan = sample.population.currency, sample.plan
    tolerable = f"the tolerable misstatement of {money(plan.materiality, currency)}"
    limit = (
        f"With {plan.confidence * 100:g}% confidence, the {sample.population.name.lower()} are "
        f"overstated by no more than {money(bound, currency)}"
    )
    if acceptable:
        return f"{limit}, which is within {tolerable}. This gives no assurance on understatement."
    advice = "Seek an adjustment" if projected > plan.materiality else "Extend the testing"
    return (
        f"{limit}, which exceeds {tolerable}, so the sample does not support them. {advice}, and "
        "look into the cause of each error."
    )
