import pytest

from crossfoot.evals.books.engagement import write_engagement
from crossfoot.evals.books.engagement.schemes import LEDGER_SCHEMES, RECORD_SCHEMES
from crossfoot.findings import Criteria
from crossfoot.findings.ranking.rank import rank
from crossfoot.ledger import read
from crossfoot.tools import all_checks
from crossfoot.tools.screening import run_check


@pytest.mark.parametrize(("style", "journal"), [("german", False), ("british", True)])
def test_table_checks_find_the_planted_schemes(tmp_path, style, journal):
    planted = write_engagement(tmp_path, size=1500, style=style, journal=journal)
    checks = [check for check in all_checks() if ".tables." in check.function.__module__]
    with read([tmp_path]) as book:
        runs = [run_check(check, book, Criteria()) for check in checks]
        findings, _ = rank(book, [hit for _, result in runs for hit in result.hits], Criteria())
    assert [run.reason for run, _ in runs if run.status == "failed"] == []
    found = {scheme.name for scheme in planted if scheme.place_in(findings)}
    expected = (
        {*LEDGER_SCHEMES} if journal else {*RECORD_SCHEMES, *LEDGER_SCHEMES} - {"missing entry"}
    )
    assert expected - found == set()
