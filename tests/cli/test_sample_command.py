import json
from pathlib import Path
from random import Random

import openpyxl
import pytest

FORM = Path("crossfoot-report/sample.xlsx")


@pytest.fixture
def payments(file_from):
    """1,000,000.00 in 600 payments, two of them large; and two credits."""
    random = Random(0)
    cents = [random.randint(100, 300_000) for _ in range(598)]
    cents += [3_000_000, 100_000_000 - 3_000_000 - sum(cents)]
    rows = [f"2025-03-{1 + n % 28:02},Firm {n % 9},{c / 100:.2f}" for n, c in enumerate(cents)]
    credits = ["2025-03-02,=Firm 1,-15000.00", "2025-03-02,Firm 2,-20.00"]
    return file_from("\n".join(["Date,Vendor,Amount", *rows, *credits]))


@pytest.fixture
def sampled(crossfoot, payments):
    def sample(*flags):
        result = crossfoot("sample", payments, "--materiality", "30,000", "--json", *flags)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return sample


def enter(audited):
    """Fill the form, given each item's place and book value."""
    workbook = openpyxl.load_workbook(FORM)
    header, *rows = workbook["Sample"].iter_rows()
    names = [cell.value for cell in header]
    for place, row in enumerate(rows):
        row[names.index("Audited value")].value = audited(
            place, row[names.index("Book value")].value
        )
    workbook.save(FORM)


def test_three_percent_plans_a_hundred_units_and_takes_every_large_item(sampled, payments):
    sample = sampled("--seed", "0")
    assert (sample["size"], sample["interval"]) == (100, "10000.00")
    lines = payments.read_text().splitlines()
    assert all(lines[item["line"] - 1].endswith(item["amount"]) for item in sample["items"])
    assert {600, 601} <= {item["line"] for item in sample["items"]}
    assert len(sample["items"]) <= 100
    assert sample["left_out"] == [
        {"name": "Credits", "rows": 2, "total": "15020.00", "currency": None}
    ]
    assert [item["line"] for item in sample["large_credits"]] == [602]


def test_the_recorded_seed_repeats_the_selection_however_the_file_is_sorted(sampled, payments):
    first = sampled()
    assert sampled() == first
    header, *rows = payments.read_text().splitlines()
    payments.write_text("\n".join([header, *rows[::-1]]))
    again = sampled("--seed", first["plan"]["seed"], "--out", "other")
    assert sorted(i["amount"] for i in again["items"]) == sorted(
        i["amount"] for i in first["items"]
    )
    assert sampled("--seed", first["plan"]["seed"] + 1)["items"] != again["items"]


def test_a_rerun_reads_the_audited_values_and_never_writes_the_form(sampled):
    sampled()
    enter(lambda place, value: f"{value:,.2f}" if place % 2 else value)
    filled = FORM.read_bytes()
    result = sampled()["evaluation"]
    assert (result["outcome"], result["projected"]) == ("acceptable", "0.00")
    assert result["upper_bound"] == "29957.32"
    assert FORM.read_bytes() == filled
    assert FORM.with_name("sample-result.xlsx").exists()


def test_errors_are_projected_and_an_understatement_offsets_nothing(sampled):
    sampled("--seed", "1")
    changed = {0: lambda value: 0, 1: lambda value: value / 2, 2: lambda value: value * 2}
    enter(lambda place, value: 29_000 if value == 30_000 else changed.get(place, float)(value))
    result = sampled()["evaluation"]
    assert (result["projected"], result["projected_understatement"]) == ("16000.00", "10000.00")
    by_the_tables = 1000 + 10_000 * (3.00 + 1.75 + 0.5 * 1.55)
    assert float(result["upper_bound"]) == pytest.approx(by_the_tables, rel=0.002, abs=0)
    assert result["outcome"] == "not acceptable"


def test_a_blank_is_not_taken_for_a_right_or_a_wrong_value(sampled):
    sampled()
    enter(lambda place, value: value if place else None)
    result = sampled()["evaluation"]
    assert (result["outcome"], result["upper_bound"]) == ("incomplete", None)


@pytest.mark.parametrize(
    ("typed", "flags", "cause"),
    [
        ("1,234", [], "item 1: enter the audited value '1,234' as a number"),
        (5, ["--confidence", "0.9"], "--confidence was 0.95"),
    ],
)
def test_work_in_the_form_is_kept_when_it_cannot_be_used(
    sampled, crossfoot, payments, typed, flags, cause
):
    sampled()
    enter(lambda place, value: typed)
    filled = FORM.read_bytes()
    result = crossfoot("sample", payments, "--materiality", "30000", *flags)
    assert result.exit_code == 1
    assert cause in result.output
    assert FORM.read_bytes() == filled


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--materiality", "0"],
        ["--materiality", "10", "--expected", "10"],
        ["--materiality", "10", "--confidence", "95"],
    ],
)
def test_a_plan_that_cannot_work_is_wrong_usage(crossfoot, payments, flags):
    assert crossfoot("sample", payments, *flags).exit_code == 2
    assert not FORM.exists()


def test_revenue_is_sampled_from_a_journals_credits(crossfoot, file_from):
    postings = [
        f"{n},2025-03-03,{account},{debit},{credit}"
        for n in range(1, 40)
        for account, debit, credit in [("Debtors", 100 + n, ""), ("Sales", "", 100 + n)]
    ]
    journal = file_from("\n".join(["Entry,Date,Account,Debit,Credit", *postings]))
    flags = ["--materiality", "2000", "--account", "sales", "--credits", "--json"]
    sample = json.loads(crossfoot("sample", journal, *flags).stdout)
    assert sample["population"]["total"] == "4680.00"
    assert {item["account"] for item in sample["items"]} == {"Sales"}


def test_a_seed_of_zero_is_named_when_another_is_given(sampled, crossfoot, payments):
    sampled("--seed", "0")
    enter(lambda place, value: value)
    result = crossfoot("sample", payments, "--materiality", "30000", "--seed", "1")
    assert "--seed was 0" in result.output
