import pytest

PAID = "vendor,amount"
COVER = [(3 * n, f"Supplier {'ABCDEFGH'[n % 8] * 3}", 90.37 + n * 37 % 400) for n in range(120)]


def alder(days, amounts):
    return [(day, "Alder Printing", amount) for day, amount in zip(days, amounts, strict=True)]


STEADY = [1000.15 + n * 53 % 170 for n in range(12)]
MONTHLY = range(5, 360, 30)
CASES = {
    "raised_levels": (
        alder(MONTHLY, [a * (3 if n > 7 else 1) for n, a in enumerate(STEADY)]),
        alder(MONTHLY, [a * (3 if n == 7 else 1) for n, a in enumerate(STEADY)]),
    ),
    "quickened_pace": (
        alder([5, 65, 125, 185, 245, 330, 334, 339, 343, 348, 352, 356], STEADY),
        alder(MONTHLY, STEADY),
    ),
    "dormant_vendors": (
        alder([5, 30, 50, 300, 320], [400.1, 380.7, 420.3, 3100.5, 2900.9]),
        alder([5, 90, 180, 270, 355], [400.1, 380.7, 420.3, 3100.5, 2900.9]),
    ),
    "escalating_bills": (
        alder(range(150, 330, 30), [210.4, 480.9, 990.2, 2100.7, 4300.1, 8800.6]),
        alder(range(150, 330, 30), [2100.7, 210.4, 8800.6, 480.9, 4300.1, 990.2]),
    ),
    "large_newcomers": (alder([200], [91000.4]), alder(MONTHLY, [*STEADY[1:], 91000.4])),
    "new_retainers": (alder(range(230, 360, 30), [2500] * 5), alder(MONTHLY, [2500] * 12)),
    "round_sums": (
        alder(MONTHLY, STEADY) + alder([100, 200], [5000, 7000]),
        alder(MONTHLY, [1000 * n for n in range(1, 13)]),
    ),
}


@pytest.mark.parametrize("check", CASES)
def test_a_change_of_behaviour_but_not_its_honest_look_alike(findings_in, check):
    odd, honest = CASES[check]
    honest = [(day, "Birch Timber", amount) for day, _, amount in honest]
    findings = findings_in(check, PAID, COVER + odd + honest)
    assert [finding.subject for finding in findings] == ["Alder Printing"]


@pytest.mark.parametrize(
    ("name", "found"), [("Alder Prlnting", 1), ("Alder Printing Group", 1), ("Ash Printing", 0)]
)
def test_a_name_that_is_nearly_an_established_one(findings_in, name, found):
    rows = [*alder(MONTHLY, STEADY), (200, name, 1800.5), (240, name, 2100.9)]
    assert [f.subject for f in findings_in("lookalike_vendors", PAID, rows)] == [name] * found
