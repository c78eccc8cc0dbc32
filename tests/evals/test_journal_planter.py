import csv
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from crossfoot.evals.baselines.classic_journal import classic_journal_cases
from crossfoot.evals.books.journal import write_journal
from crossfoot.evals.books.journal_planter import FURTHER_SCHEMES, SCHEMES, plant_in_journal
from crossfoot.findings import Criteria
from crossfoot.findings.ranking.rank import rank
from crossfoot.ledger import read
from crossfoot.tools import all_checks, run_check


@cache
def findings_in(path):
    with read([path]) as book:
        checks = [
            check
            for check in all_checks()
            if "journal" in "".join(check.needs) and not check.on_request
        ]
        hits = [hit for check in checks for hit in run_check(check, book, Criteria())[1].hits]
        return rank(book, hits, Criteria())[0]


def planted_in(folder, suffix, **options):
    write_journal(folder / f"clean{suffix}", seed=3)
    with read([folder / f"clean{suffix}"]) as book:
        return plant_in_journal(book, folder / "planted", seed=3, **options)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return planted_in(tmp_path_factory.mktemp("journal"), ".csv")


def share_found(planted):
    cases = [[row.line for row in finding.rows] for finding in findings_in(planted.path)[:50]]
    return sum(bool(scheme.place_in(cases)) for scheme in planted.schemes) / len(planted.schemes)


def test_every_scheme_is_planted_and_found(planted):
    assert {scheme.name for scheme in planted.schemes} == set(SCHEMES)
    assert share_found(planted) >= 0.9


def test_further_schemes_are_planted_and_found(tmp_path):
    planted = planted_in(tmp_path, ".csv", each=1, schemes=FURTHER_SCHEMES)
    assert len(planted.schemes) >= len(FURTHER_SCHEMES) - 2
    assert share_found(planted) >= 0.8


def test_schemes_are_found_in_beancount(tmp_path):
    pytest.importorskip("beancount")
    planted = planted_in(tmp_path, ".beancount")
    assert planted.path.suffix == ".beancount"
    assert share_found(planted) >= 0.9


def test_the_same_seed_plants_the_same_book(planted, tmp_path):
    assert planted_in(tmp_path, ".csv").path.read_bytes() == planted.path.read_bytes()


def test_numbers_give_away_only_the_deleted_entries(planted):
    with planted.path.open() as file:
        numbers = sorted({int(row["Journal ID"]) for row in csv.DictReader(file)})
    gaps = sum(after - before > 1 for before, after in pairwise(numbers))
    assert gaps == sum(
        scheme.name in ("deleted entries", "missing month") for scheme in planted.schemes
    )


def test_the_order_of_rows_changes_no_finding(planted, tmp_path):
    header, *rows = planted.path.read_text().splitlines(keepends=True)
    Random(1).shuffle(rows)
    (tmp_path / "shuffled.csv").write_text("".join([header, *rows]))
    first, second = (
        [(finding.id, finding.score, finding.reasons) for finding in findings_in(path)]
        for path in (planted.path, tmp_path / "shuffled.csv")
    )
    assert first == second


def test_the_classic_tests_find_what_they_are_made_for(planted):
    with read([planted.path]) as book:
        cases = classic_journal_cases(book, planted.period_end)[:100]
        lines = [[row.line for row in book.rows(case, "line")] for case in cases]
    plain = [scheme for scheme in planted.schemes if scheme.name == "unbalanced"]
    assert plain and all(scheme.place_in(lines) for scheme in plain)
