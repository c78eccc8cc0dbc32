"""`first_release` is a folder as 0.1.0 left it, with an edit that no run had yet read."""

import json
import shutil
from pathlib import Path

import pytest
from review_fixtures import about

STORED = Path(__file__).with_name("first_release")
EXPORT = (STORED / "export.csv").read_text(encoding="utf-8").strip()
DECIDED = {
    "Alder": ("cleared", "Credit note 55 seen"),
    "Quay": ("confirmed", "Refund requested"),
    "Birch": (None, "Ask the depot"),
    "Cedar": (None, ""),
}


def rewritten(header, row):
    return "\n".join([header, *(row(*line.split(",")) for line in EXPORT.splitlines()[1:])])


WITH_DESCRIPTION = rewritten(
    "Date,Vendor,Invoice,Amount,Status,Ref,Description,Vendor number",
    lambda *cells: ",".join([*cells, "Goods", f"V{len(cells[1])}{cells[1][0]}"]),
)
SIGNS_FLIPPED = rewritten(
    "Date,Vendor,Invoice,Amount,Status,Ref",
    lambda day, vendor, invoice, amount, *rest: ",".join(
        [day, vendor, invoice, f"-{amount}", *rest]
    ),
)


def standing(audit):
    found = {vendor: about(audit, vendor) for vendor in DECIDED}
    return {vendor: (f.decision and f.decision.status, f.note) for vendor, f in found.items()}


@pytest.fixture(autouse=True)
def stored(folder):
    shutil.copytree(STORED, folder, ignore=shutil.ignore_patterns("*.csv"))


def test_folder_opens_with_every_decision_and_keeps_them(session_on, folder):
    for _ in range(2):
        audit = session_on(EXPORT).finish()
        assert standing(audit) == DECIDED
        assert [old.note for old in audit.earlier_decisions] == ["Since reversed"]
        assert audit.sign_off.reviewed_by == "The controller, 2025-07-02"
        assert not any(finding.new for finding in audit.findings)
    assert json.loads((folder / "decisions.json").read_bytes())["version"] == 2


@pytest.mark.parametrize("workbook_is_kept", [True, False])
@pytest.mark.parametrize(
    ("text", "roles"),
    [(WITH_DESCRIPTION, {}), (EXPORT, {"description": "Status"}), (SIGNS_FLIPPED, {})],
    ids=["more columns", "map", "signs"],
)
def test_decisions_follow_their_rows_into_another_reading(
    session_on, folder, text, roles, workbook_is_kept
):
    expected = DECIDED
    if not workbook_is_kept:
        (folder / "workpaper.xlsx").unlink()
        (folder / "findings.json").unlink()
        expected = DECIDED | {"Birch": (None, "")}
    audit = session_on(text, "later.csv", map=roles).audit
    assert standing(audit) == expected
    assert [old.note for old in audit.earlier_decisions] == ["Since reversed"]


def test_decisions_follow_their_rows_when_the_amount_is_another_column(session_on):
    text = rewritten(
        "Date,Vendor,Invoice,Net,Status,Ref,Gross",
        lambda *cells: ",".join([*cells, f"{float(cells[3]) * 1.2:.2f}"]),
    )
    assert standing(session_on(text, map={"amount": "Gross"}).audit) == DECIDED


def test_decisions_follow_their_rows_when_a_column_goes(session_on):
    text = rewritten("Date,Vendor,Amount", lambda *cells: ",".join([*cells[:2], cells[3]]))
    assert standing(session_on(text).audit) == DECIDED


def test_another_client_with_the_same_file_name_dates_and_amounts_sees_none(session_on, folder):
    text = rewritten(
        "Date,Vendor,Invoice,Amount,Status,Ref",
        lambda day, vendor, *rest: ",".join([day, vendor[::-1], *rest]),
    )
    audit = session_on(text).finish()
    assert len(audit.findings) == 4
    for name in ("report.html", "findings.json"):
        written = (folder / name).read_text(encoding="utf-8")
        assert not any(words in written for words in ("Credit note 55", "Since rev", "controller"))
    assert standing(session_on(EXPORT).audit) == DECIDED
