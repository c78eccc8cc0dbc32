import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from review_fixtures import about

from crossfoot.findings import Decision
from crossfoot.findings.decisions.decision_file import DecisionError
from crossfoot.findings.decisions.matching import Decisions
from crossfoot.findings.decisions.store import DecisionStore
from crossfoot.report.outputs import write_outputs

THIRD_PAYMENT = "\n2025-04-09,Alder Printing,A-131,Brochures,4842.10"


@pytest.fixture
def alder(run, book):
    return about(run(book)[0], "Alder")


def test_decision_survives_a_re_sort_a_new_name_and_another_month(
    run, edit, alder, book_from, payments, sheet_rows
):
    edit(alder, Decision="Cleared", Note="Credit note 55 seen")
    header, *rows = payments.splitlines()
    later = [header, "2025-04-02,Elm Tools,E-1,Drill,80.00", *reversed(rows)]
    for _ in range(2):
        audit, _ = run(book_from("\n".join(later), "april.csv"))
        assert about(audit, "Alder").decision == Decision(
            status="cleared", note="Credit note 55 seen"
        )
        assert audit.at_stake == {"": 1900}
    [row] = [row for row in sheet_rows("Findings") if row["ID"] == alder.id]
    assert (row["Decision"], row["Note"]) == ("Cleared", "Credit note 55 seen")


def test_cleared_finding_returns_only_when_a_row_joins_it(run, edit, alder, book_from, payments):
    edit(alder, Decision="Cleared", Note="Two orders")
    longer = book_from(payments + THIRD_PAYMENT)
    for _ in range(2):
        reopened = about(run(longer)[0], "Alder")
        assert (reopened.decision, reopened.note) == (None, "Two orders")
        assert "1 new row" in reopened.since_decision
    edit(reopened, Decision="Cleared")
    settled = about(run(longer)[0], "Alder")
    assert (settled.decision.status, settled.since_decision) == ("cleared", "")


def test_an_identical_copy_of_a_cleared_row_is_a_new_row(run, edit, alder, book_from, payments):
    edit(alder, Decision="Cleared")
    audit, _ = run(book_from(payments + "\n" + payments.splitlines()[3]))
    assert about(audit, "Alder").decision is None


def test_confirmed_finding_stays_confirmed_when_it_grows(run, edit, alder, book_from, payments):
    edit(alder, Decision="Confirmed")
    for _ in range(2):
        grown = about(run(book_from(payments + THIRD_PAYMENT))[0], "Alder")
        assert grown.decision.status == "confirmed"
        assert "1 new row" in grown.since_decision


def test_cleared_finding_that_loses_a_row_stays_cleared(run, edit, book, book_from, payments):
    edit(about(run(book_from(payments + THIRD_PAYMENT, "all.csv"))[0], "Alder"), Decision="Cleared")
    audit, _ = run(book)
    assert about(audit, "Alder").decision.status == "cleared"
    assert audit.earlier_decisions == []


def test_clearing_says_nothing_of_another_question_about_one_of_the_rows(
    folder, alder, audit_of, book
):
    decisions = Decisions(DecisionStore(folder), book)
    decisions.decide(alder, "cleared")
    other = alder.model_copy(update={"id": "F-1", "checks": ["watchlist"], "rows": alder.rows[:1]})
    audit = decisions.apply(audit_of(book).model_copy(update={"findings": [other]}))
    assert audit.findings[0].decision is None
    assert decisions.is_cleared(alder)
    assert not decisions.is_cleared(other)
    assert decisions.decided_rows() == set(alder.row_ids)


def test_decision_whose_finding_has_gone_is_shown_and_comes_back(
    run, edit, alder, book, folder, sheet_rows
):
    edit(alder, Decision="Confirmed", Note="Refund requested")
    run(book, findings=[])
    [row] = sheet_rows("Earlier decisions")
    assert (row["ID"], row["Decision"]) == (alder.id, "Confirmed")
    assert "Refund requested" in (folder / "report.html").read_text(encoding="utf-8")
    edit(alder, "Earlier decisions", Note="Refund received")
    assert about(run(book)[0], "Alder").decision.note == "Refund received"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("Ask Finance", "Ask Finance"), (20417, "20417"), ("যাচাই\n已核", "যাচাই\n已核")],
)
def test_note_without_a_decision_is_kept(run, edit, alder, book, typed, kept):
    edit(alder, Note=typed)
    run(book)
    finding = about(run(book)[0], "Alder")
    assert (finding.decision, finding.note) == (None, kept)


def test_note_cells_take_whatever_is_typed_as_text(alder, folder):
    header, *rows = openpyxl.load_workbook(folder / "workpaper.xlsx")["Findings"].rows
    at = [cell.value for cell in header].index("Note")
    assert {row[at].number_format for row in rows} == {"@"}


def test_reviewers_who_decide_at_once_lose_nothing(alder, book, folder):
    def decide(number):
        Decisions(DecisionStore(folder), book).decide(
            alder.model_copy(update={"id": f"F-{number}"}), "cleared"
        )

    with ThreadPoolExecutor(8) as reviewers:
        list(reviewers.map(decide, range(16)))
    assert len(json.loads((folder / "decisions.json").read_text())["decisions"]) == 16


def test_blanking_a_decision_takes_it_back(run, edit, alder, book):
    edit(alder, Decision=" cleared ")
    assert about(run(book)[0], "Alder").decision.status == "cleared"
    edit(alder, Decision=None)
    run(book)
    assert about(run(book)[0], "Alder").decision is None


def test_blanking_an_edit_that_chat_has_seen_takes_it_back(run, edit, alder, book, folder):
    edit(alder, Decision="Cleared")
    Decisions(DecisionStore(folder), book).save()
    edit(alder, Decision=None)
    assert about(run(book)[0], "Alder").decision is None


def test_workbook_alone_restores_decisions_on_findings_that_share_a_row(run, alder, book, folder):
    other = alder.model_copy(update={"id": "F-1", "checks": ["watchlist"], "rows": alder.rows[:1]})
    for finding in (alder, other):
        Decisions(DecisionStore(folder), book).decide(finding, "confirmed")
    run(book, findings=[alder, other])
    (folder / "decisions.json").unlink()
    assert all(finding.decision for finding in run(book, findings=[alder, other])[0].findings)


def test_deleting_a_line_takes_nothing_back(run, edit, alder, book):
    edit(alder, Decision="Cleared")
    run(book)
    edit(alder, also=lambda workbook: workbook["Findings"].delete_rows(2, 2))
    assert about(run(book)[0], "Alder").decision.status == "cleared"


def sort_and_add_columns(workbook):
    sheet = workbook["Findings"]
    sheet.move_range("A2:Z2", rows=2)
    sheet.insert_cols(1)
    sheet.insert_rows(1)
    sheet["A1"] = "Reviewed in April"
    sheet.row_dimensions[5].hidden = True


@pytest.mark.parametrize(
    "change", [sort_and_add_columns, lambda workbook: workbook.remove(workbook["As written"])]
)
def test_rearranged_workbook_is_still_read(run, edit, alder, book, change):
    edit(alder, Decision="Cleared", also=change)
    audit, _ = run(book)
    assert about(audit, "Alder").decision.status == "cleared"
    assert about(audit, "Quay").decision is None


def test_mistyped_decision_is_named_and_changes_nothing(run, edit, alder, book, folder):
    Decisions(DecisionStore(folder), book).decide(alder, "confirmed")
    edit(alder, Decision="Claered", Note="See email")
    audit, notices = run(book)
    assert about(audit, "Alder").decision == Decision(status="confirmed", note="See email")
    assert any("Claered" in notice and alder.id in notice for notice in notices)


def test_chat_and_workbook_do_not_undo_each_other(run, edit, book, folder):
    first, _ = run(book)
    alder, quay = about(first, "Alder"), about(first, "Quay")
    chat = Decisions(DecisionStore(folder), book)
    edit(alder, Decision="Cleared", Note="From the workbook")
    chat.decide(quay, "confirmed", "From chat")
    assert about(chat.apply(first), "Alder").decision.status == "cleared"
    chat.decide(alder, "confirmed")
    audit, _ = run(book)
    assert about(audit, "Alder").decision == Decision(status="confirmed", note="From the workbook")
    assert about(audit, "Quay").decision == Decision(status="confirmed", note="From chat")
    edit(quay, Decision="Cleared")
    chat.save()
    assert about(run(book)[0], "Quay").decision == Decision(status="cleared", note="From chat")


def test_workbook_left_open_during_a_run_undoes_nothing(run, edit, book, folder):
    first, _ = run(book)
    left_open = (folder / "workpaper.xlsx").read_bytes()
    Decisions(DecisionStore(folder), book).decide(about(first, "Quay"), "confirmed")
    run(book)
    (folder / "workpaper.xlsx").write_bytes(left_open)
    edit(about(first, "Alder"), Decision="Cleared")
    audit, _ = run(book)
    assert [finding.decision.status for finding in audit.findings] == ["cleared", "confirmed"]


def test_decision_typed_while_the_audit_ran_is_not_lost(run, edit, book, folder):
    audit, _ = run(book)
    edit(about(audit, "Alder"), Decision="Cleared")
    write_outputs(audit, book, folder)
    assert about(run(book)[0], "Alder").decision.status == "cleared"


@pytest.mark.parametrize("content", [b"", b"not a workbook", b"PK\x03\x04 cut short"])
def test_unreadable_workbook_is_named_and_kept(run, alder, book, folder, content):
    Decisions(DecisionStore(folder), book).decide(alder, "cleared")
    (folder / "workpaper.xlsx").write_bytes(content)
    audit, notices = run(book)
    assert about(audit, "Alder").decision.status == "cleared"
    assert "No decisions were read" in notices[0]
    assert [copy.read_bytes() for copy in folder.glob("workpaper-*.xlsx")] == [content]


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"version": 3}', "newer")]
)
def test_unreadable_store_stops_the_run_and_the_workbook_recovers_it(
    run, edit, alder, book, folder, content, cause
):
    edit(alder, Decision="Cleared")
    run(book)
    (folder / "decisions.json").write_text(content)
    with pytest.raises(DecisionError, match=cause):
        run(book)
    assert (folder / "decisions.json").read_text() == content
    (folder / "decisions.json").unlink()
    assert about(run(book)[0], "Alder").decision.status == "cleared"


def test_first_version_of_the_store_opens(run, alder, book, folder):
    stored = {"version": 1, "decisions": {alder.id: {"status": "cleared", "note": "Seen"}}}
    (folder / "decisions.json").write_text(json.dumps(stored))
    assert about(run(book)[0], "Alder").decision == Decision(status="cleared", note="Seen")


def test_decisions_without_a_folder_last_for_the_session(audit_of, book):
    decisions, audit = Decisions(DecisionStore(None), book), audit_of(book)
    decisions.decide(audit.findings[0], "cleared")
    decisions.save()
    assert decisions.apply(audit).open_findings == audit.findings[1:]
