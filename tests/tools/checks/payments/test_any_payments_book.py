import csv
from decimal import Decimal
from random import Random

import pytest

from crossfoot.api import Settings, audit
from crossfoot.evals.books.company import HEADERS, write_company
from crossfoot.tools import all_checks

CHECKS = [check.name for check in all_checks() if "payments|transactions" in "".join(check.needs)]
SETTINGS = Settings(only=[*CHECKS, "shared_details", "watchlist"], approval_limit=[5000])


@pytest.fixture
def company(tmp_path):
    write_company(tmp_path / "company.csv", size=600)
    with (tmp_path / "company.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def audited(path, rows, columns, settings=SETTINGS):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return audit(path, settings)


@pytest.mark.parametrize("seed", range(0, 6, 2))
def test_no_check_fails_whichever_columns_there_are(company, tmp_path, seed):
    others = [header for header in HEADERS.values() if header != "Amount"]
    result = audited(
        tmp_path / "some.csv", company, [*Random(seed).sample(others, 2 * seed), "Amount"]
    )
    assert [check for check in result.checks if check.status == "failed"] == []
    assert not [f.title for f in result.findings if "None" in f.title or "None " in f.reasons[0]]


def test_row_order_changes_nothing(company, tmp_path):
    def findings(rows):
        result = audited(tmp_path / "book.csv", rows, list(HEADERS.values()))
        return [(f.id, f.score, f.title, f.reasons) for f in result.findings]

    assert findings(company) == findings(Random(0).sample(company, len(company))) != []


def test_the_unit_of_currency_changes_nothing(company, tmp_path):
    def findings(unit):
        rows = [row | {"Amount": Decimal(row["Amount"]) * unit} for row in company]
        columns = [name for name in HEADERS.values() if name != "Unit Price"]
        result = audited(tmp_path / "book.csv", rows, columns, Settings(only=CHECKS))
        return [([r.line for r in f.rows], round(f.score, 1)) for f in result.findings[:30]]

    assert findings(1) == findings(10_000) != []
