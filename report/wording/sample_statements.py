"""A sample's plan and result in words, for the terminal and the workbook."""

from ...findings.models.sample import Group, Sample
from ...findings.wording import count, money

METHODS = {
    "monetary": "Monetary units, chosen systematically from a random start in shuffled order",
    "random": "Items with equal chances, once the largest are taken",
    "stratified": "Items with equal chances within bands of amount, each half the one above",
}


def plan_facts(sample: Sample) -> list[tuple[str, str]]:
    plan, currency = sample.plan, sample.population.currency
    certain = sum(item.chance >= 1 for item in sample.items)
    account = f", in accounts that match “{plan.account}”" if plan.account else ""
    facts = [("Population", _group(sample.population) + account)]
    facts += [("Not sampled", _group(group)) for group in sample.left_out]
    if large := sample.large_credits:
        listed = f"{count(len(large), 'row')} of the opposite sign, at or above the interval"
        facts.append(("To test apart", listed))
    return [
        *facts,
        ("Tolerable misstatement", money(plan.materiality, currency)),
        ("Expected misstatement", money(plan.expected, currency)),
        ("Confidence", f"{plan.confidence * 100:g}%"),
        ("Selection", METHODS[plan.method]),
        ("Seed", str(plan.seed)),
        ("Sampling units", f"{sample.size:,}"),
        ("Interval", money(sample.interval, currency)),
        ("Items", f"{len(sample.items):,}, of which {certain:,} were taken for their size"),
    ]


def result_facts(sample: Sample) -> list[tuple[str, str]]:
    if not (result := sample.evaluation):
        return []
    figures = {
        "Overstatement found": result.known,
        "Projected overstatement": result.projected,
        "Upper bound": result.upper_bound,
        "Projected understatement": result.projected_understatement or None,
    }
    currency = sample.population.currency
    facts = [(name, money(sum_, currency)) for name, sum_ in figures.items() if sum_ is not None]
    return [*facts, ("Conclusion", result.conclusion)]


def _group(group: Group) -> str:
    total = f", {money(group.total, group.currency)}" if group.total else ""
    return f"{group.name}: {count(group.rows, 'row')}{total}"
