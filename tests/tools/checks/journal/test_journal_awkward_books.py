from datetime import date

import pytest

from crossfoot.findings import Criteria
from crossfoot.tools import Slice, all_checks, run_check


def outcomes(book, **criteria):
    checks = [
        check
        for check in all_checks()
        if "journal" in "".join(check.needs) and not check.on_request
    ]
    return [run_check(check, book, Criteria(**criteria))[0] for check in checks]


def failures(book, **criteria):
    return [(run.name, run.reason) for run in outcomes(book, **criteria) if run.status == "failed"]


@pytest.mark.parametrize("amount", [0, 0.01, 9e13])
def test_no_check_fails_on_a_single_entry(journal, amount):
    keyed = {"entered_by": "ann", "approved_by": "ann", "entered_at": "2025-03-04 23:00"}
    journal.post("2024-12-31", amount, **keyed)
    assert failures(journal.read(), period_end=date(2024, 12, 31)) == []


def test_no_check_fails_on_blanks_quotes_and_stray_dates(journal):
    journal.trade(at="10:15", entered_by="o'neil", approved_by="bo", vendor="Bob's {shop}")
    journal.post("", 40_000, entered_by="")
    journal.post("2099-12-31", 70_000, debit="", entered_at="2024-01-01 03:00")
    journal.post("2024-12-31", 9000, credit="", description="adj")
    journal.post("2024-12-31", 5000, "Loans")
    del journal.rows[-1]
    assert failures(journal.read()) == []


def test_one_account_alone_is_neither_unbalanced_nor_full_of_gaps(journal):
    journal.trade()
    journal.monthly(1900, "Rent")
    with Slice(account="Supplies").of(journal.read()) as part:
        assert failures(part) == []
        assert {run.name for run in outcomes(part) if run.hits} == set()


def test_the_names_of_other_columns_change_nothing(journal):
    journal.trade()
    journal.number += 1
    journal.post("2024-12-31", 700, off_by=9)
    plain = outcomes(journal.read())
    names = ["entry_no", "wording", "is_debit", "number", "prefix", "difference", "size", "month"]
    journal.rows = [row | dict.fromkeys(names, "x") for row in journal.rows]
    assert outcomes(journal.read()) == plain
