"""A user's column may have any name, those that the checks use in their SQL included."""

import re
from pathlib import Path

import pytest

from crossfoot import tools
from crossfoot.evals.books.engagement import write_engagement
from crossfoot.findings import Criteria
from crossfoot.ledger import read


@pytest.mark.parametrize("journal", [False, True])
def test_no_check_fails_for_a_columns_name(tmp_path, journal):
    source = " ".join(path.read_text() for path in Path(tools.__file__).parent.rglob("*.py"))
    write_engagement(tmp_path / "client", size=500, journal=journal)
    with read([tmp_path / "client"]) as book:
        own = {row[0].lower() for row in book.query("DESCRIBE lines")}
        names = sorted(set(re.findall(r"\bAS ([a-z_]+)\b", source)) - own)
        book.query("ALTER VIEW lines RENAME TO as_read")
        extra = ", ".join(f"'x' AS \"{name}\"" for name in names)
        book.query(f"CREATE VIEW lines AS SELECT *, {extra} FROM as_read")
        criteria = Criteria(embedding_model="spelling")
        checks = [check for check in tools.all_checks() if not check.on_request]
        runs = [tools.run_check(check, book, criteria)[0] for check in checks]
    assert {run.name: run.reason for run in runs if run.status == "failed"} == {}
    assert sum(run.status == "ran" for run in runs) > 20
