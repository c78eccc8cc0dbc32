"""Checks run in threads and in no fixed order, so none may lean on another."""

import builtins
import sys
from dataclasses import replace

import pytest

from crossfoot.evals.books.engagement import write_engagement
from crossfoot.findings import Criteria
from crossfoot.ledger import read
from crossfoot.tools import all_checks, run_check

LOADED_BY_ANY_AUDIT = {*sys.stdlib_module_names, "crossfoot", "duckdb", "numpy", "pydantic"}


@pytest.mark.parametrize("journal", [False, True])
def test_a_light_check_asks_for_its_own_tables_and_imports_no_library(
    tmp_path, monkeypatch, journal
):
    write_engagement(tmp_path / "client", size=500, journal=journal)
    imported, real_import = set(), builtins.__import__

    def spy(name, globals=None, locals=None, fromlist=(), level=0):
        if not level and (globals or {}).get("__name__", "").startswith("crossfoot."):
            imported.add(name.partition(".")[0])
        return real_import(name, globals, locals, fromlist, level)

    light = [check for check in all_checks() if not check.heavy]
    runs = []
    with read([tmp_path / "client"]) as book, monkeypatch.context() as patch:
        patch.setattr(builtins, "__import__", spy)
        as_read = set(book.query("SHOW TABLES"))
        for check in light:
            runs.append(run_check(check, replace(book), Criteria())[0])  # a copy remembers nothing
            for derived in set(book.query("SHOW TABLES")) - as_read:
                book.query(f"DROP TABLE {derived.name}")
    assert {run.name: run.reason for run in runs if run.status == "failed"} == {}
    assert sum(run.status == "ran" for run in runs) > 20
    assert imported - LOADED_BY_ANY_AUDIT == set()


def test_a_very_large_books_checks_take_turns_and_find_the_same(paid_twice_file, monkeypatch):
    from crossfoot.api import audit
    from crossfoot.tools import screening

    options = {"only": ["duplicates", "outliers"]}
    together = audit(paid_twice_file, **options).findings
    monkeypatch.setattr(screening, "ONE_AT_A_TIME", 10)
    assert audit(paid_twice_file, **options).findings == together != []
