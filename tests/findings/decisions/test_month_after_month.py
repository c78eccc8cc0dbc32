import errno
import json
import os
from datetime import date
from decimal import Decimal
from io import StringIO

import openpyxl
import pandas as pd
import pytest
from review_fixtures import about, payments_of

from crossfoot.api import Session, Settings
from crossfoot.findings import Factor, Hit

VENDORS = ["Elm Tools", "Fern Catering", "Gorse Haulage", "Holly Nursery"]
OTHERS = ["Ivy Cleaning", "Juniper Legal", "Kapok Freight", "Larch Paper"]
ALDER = ("Alder Printing", "A-131", "4842.10")
MARCH = payments_of(VENDORS, twice=[ALDER, ("Holly Nursery", "H-20417", "950.25")])


def holly(month, amount="950.25", vendors=VENDORS):
    return payments_of(vendors, month, [("Holly Nursery", f"H-{month}0417", amount)])


def test_client_who_shares_a_finding_with_another_shares_no_note(session_on):
    first = session_on(MARCH)
    for finding in first.findings:
        first.decide(finding.id, "cleared", "First client's")
    first.finish()
    second = session_on(payments_of(OTHERS, twice=[ALDER]))
    assert "First client" not in second.audit.model_dump_json()
    second.decide(second.findings[0].id, "confirmed", "Second client's")
    assert about(session_on(MARCH).audit, "Alder").decision.note == "First client's"


def test_data_frames_are_told_apart_by_their_rows(folder):
    def session_on(text):
        return Session(pd.read_csv(StringIO(text)), Settings(out=folder, only=["duplicates"]))

    with session_on(MARCH) as first:
        first.decide(first.findings[0].id, "cleared", "First client's")
    for text, is_shown in ((payments_of(OTHERS), False), (MARCH, True)):
        with session_on(text) as later:
            assert ("First client" in later.audit.model_dump_json()) == is_shown


def test_workbook_without_its_hidden_sheet_gives_another_client_no_note(session_on, edit):
    alder = about(session_on(MARCH).finish(), "Alder")
    edit(alder, Note="First client's", also=lambda book: book.remove(book["As written"]))
    assert session_on(payments_of(OTHERS)).finish().earlier_decisions == []
    assert about(session_on(MARCH + "\n2025-03-30,Elm,E-9,1.00").audit, "Alder").note


def test_decision_on_one_twin_stays_with_it_when_a_column_is_added(session_on):
    twins = [f"2025-03-28,Elm Tools,E-1,75.00,{unit}" for unit in ("Parks", "Roads", "Docks")]
    lines = [f"{line},Town" for line in payments_of(VENDORS).splitlines()[1:]] + twins
    first = session_on("\n".join(["Date,Vendor,Invoice,Amount,Site", *lines]))
    row = first.book.value("SELECT row_id FROM lines WHERE Site = 'Roads'")
    finding = first.findings[0]
    alone = {"id": "F-1", "rows": [ref for ref in finding.rows if ref.row_id == row]}
    first.decisions.decide(finding.model_copy(update=alone), "cleared")
    for extra in ("Batch", "Description"):
        more = [f"{line},{900 - 7 * n} {extra}" for n, line in enumerate(reversed(lines))]
        later = session_on("\n".join([f"Date,Vendor,Invoice,Amount,Site,{extra}", *more]))
        assert later.book.rows(list(later.decisions.decided_rows()), "Site") == [("Roads",)]


def test_refund_does_not_inherit_its_payments_decision(session_on):
    text = payments_of(VENDORS, twice=[ALDER])
    first = session_on(text)
    first.decide(first.findings[0].id, "cleared")
    header, *lines = [*text.splitlines(), "2025-03-16,Alder Printing,A-131,-4842.10"]
    later = session_on("\n".join([f"{header},Description", *(f"{n},Goods" for n in lines[::-1])]))
    amounts = later.book.rows(list(later.decisions.decided_rows()), "amount")
    assert amounts == [(Decimal("4842.10"),)] * 2


def test_history_and_factors_are_stored_with_a_decision(session_on, edit, folder, sheet_rows):
    session = session_on(MARCH)
    session.decisions.name_reviewer("The clerk")
    factor = Factor(name="same_invoice", words="One invoice", value=1, points=2.5)
    alder = about(session.audit, "Alder").model_copy(update={"factors": [factor]})
    session.decisions.decide(alder, "cleared", "Two orders")
    stored = json.loads((folder / "decisions.json").read_bytes())["decisions"][alder.id]
    assert stored["factors"] == [factor.model_dump()]
    session.finish()

    def save_as_controller(workbook):
        workbook.properties.lastModifiedBy = "The controller"

    edit(alder, Decision="Confirmed", Recovered=1200.5, also=save_as_controller)
    audit = session_on(MARCH + "\n2025-03-30,Elm Tools,E-9,12.00").finish()
    assert [(row["Decision"], row["Note"], row["By"]) for row in sheet_rows("History")] == [
        ("Cleared", "Two orders", "The clerk"),
        ("Confirmed", "Two orders", "The controller, in the workbook"),
    ]
    [owed] = audit.overpayments
    assert (owed.vendor, owed.outstanding) == ("Alder Printing", Decimal("3641.60"))


def test_exception_clears_later_months_within_its_terms_and_for_its_client(session_on, sheet_rows):
    march = session_on(MARCH)
    terms = about(march.audit, "Holly"), "Fixed fees", Decimal(1000), date(2025, 6, 30)
    march.decisions.add_exception(*terms)
    assert about(march.audit, "Alder").decision is None
    april = session_on(holly(4))
    assert april.finish().findings[0].decision.note == "Fixed fees"
    assert sheet_rows("Exceptions")[0]["Findings cleared"] == 1
    for text in (holly(5, "1000.01"), holly(7), holly(4, vendors=OTHERS)):
        assert session_on(text).findings[0].decision is None
    also_watched = {"checks": ["duplicates", "watchlist"], "decision": None}
    assert not april.decisions.is_cleared(april.findings[0].model_copy(update=also_watched))
    april.decisions.withdraw_exception("E-1")
    assert april.findings[0].decision is None


def test_finding_can_be_held_open_against_an_exception(session_on, edit):
    session = session_on(holly(3))
    session.decisions.add_exception(session.findings[0], "Fees", Decimal(999), date(2030, 1, 1))
    edit(session.finish().findings[0], Decision=None)
    assert session.findings[0].decision is None


def test_new_findings_are_marked_until_the_files_change_again(session_on):
    assert not any(finding.new for finding in session_on(holly(3)).finish().findings)
    longer = holly(3) + "".join(f"\n2025-04-0{day},{','.join(ALDER)}" for day in (3, 6))
    for _ in range(2):
        audit = session_on(longer).finish()
        assert (about(audit, "Alder").new, about(audit, "Holly").new) == (True, False)
    later = session_on(longer + "\n2025-05-02,Elm Tools,E-9,12.00")
    assert not any(finding.new for finding in later.findings)


def test_sign_off_survives_a_rerun_and_says_when_the_files_changed(session_on, edit, sheet_rows):
    signed = {"Objective": "Test March", "Conclusion": "=Sound", "Prepared by": "The clerk"}

    def sign(workbook):
        for heading, cell in workbook["Summary"].iter_rows(max_col=2):
            if heading.value in signed:
                cell.value, cell.data_type = signed[heading.value], "s"

    edit(session_on(MARCH).finish().findings[0], also=sign)
    for text in (MARCH, MARCH, MARCH + "\n2025-03-30,Elm Tools,E-9,12.00"):
        audit = session_on(text).finish()
        summary = dict(tuple(row.values()) for row in sheet_rows("Summary"))
        assert signed.items() <= summary.items()
        assert audit.sign_off.files_changed == (text != MARCH)


@pytest.mark.parametrize(("column", "note"), [(1, "Real"), (8, "Mine | Real"), (30, "Real")])
def test_second_note_column_hides_nothing(session_on, edit, column, note):
    def add_column(workbook):
        sheet = workbook["Findings"]
        sheet.insert_cols(column)
        sheet.cell(1, column, "Note")
        sheet.cell(2, column, "Mine")

    session = session_on(MARCH)
    edit(session.finish().findings[0], Note="Real", also=add_column)
    assert session.findings[0].note == note


def test_locked_workbook_gets_a_stand_in_and_both_are_read(
    session_on, edit, folder, monkeypatch, caplog
):
    session, replace = session_on(MARCH), os.replace
    first = session.finish()

    def refuse(source, target):
        if str(target).endswith("workpaper.xlsx"):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        replace(source, target)

    with monkeypatch.context() as windows:
        windows.setattr(os, "replace", refuse)
        session.finish()
    assert "workpaper-2.xlsx" in caplog.text
    edit(about(first, "Alder"), Decision="Confirmed")
    edit(about(first, "Holly"), Decision="Cleared", name="workpaper-2.xlsx")
    session.finish()
    sheet = openpyxl.load_workbook(folder / "workpaper.xlsx")["Findings"]
    assert {sheet["G2"].value, sheet["G3"].value} == {"Confirmed", "Cleared"}
    session.decide(about(first, "Holly").id, None)
    assert about(session_on(MARCH).audit, "Holly").decision is None


def test_cap_shortens_the_list_and_changes_no_total(session_on):
    whole, short = (session_on(MARCH, max_findings=most, out=None).finish() for most in (50, 1))
    assert (len(short.findings), short.left_out) == (1, 1)
    assert short.at_stake == whole.at_stake == {"": Decimal("5792.35")}
    assert short.at_stake_above_low == whole.at_stake_above_low


def test_row_that_two_confirmed_findings_share_is_overpaid_once(session_on):
    session = session_on(payments_of(VENDORS, twice=[ALDER]))
    rows = (session.findings[0].row_ids[0], 0)
    stake = Decimal(ALDER[2])
    session.add_to_report([Hit(rows=rows, chance=1e-6, title="Large", reasons=(), exposure=stake)])
    for finding in session.findings:
        session.decide(finding.id, "confirmed")
    assert len(session.findings) == 2
    assert sum(owed.amount for owed in session.finish().overpayments) == stake
