from dataclasses import replace
from decimal import Decimal

import pytest

from crossfoot.agent.direct import Case, investigate
from crossfoot.agent.verify.claims import Claim, Flagged, Unproven, prove
from crossfoot.agent.verify.claims.kinds import PURPOSES, REPEATS, SIZES
from crossfoot.ledger.documents.document import Document, Passage
from crossfoot.tools import all_checks

HEADER = "date,vendor,invoice,amount,description,department"
TWICE = """
    2025-03-13,Alder,A-5671,842.10,Annual report,Parks
    2025-03-16,Alder,A-5671,842.10,Annual report,Parks
    2025-03-17,Alder,A-5702,311.40,Leaflets,Parks"""


def holds(book, kind, flagged, rows=(), quote="", **more):
    try:
        return bool(prove(Claim(kind=kind, rows=rows, quote=quote), book, Flagged(flagged, **more)))
    except Unproven:
        return False


@pytest.mark.parametrize(
    ("credit", "is_refund"),
    [
        ("2025-03-25,Alder,C-9034,-842.10", True),
        ("2025-03-25,Alder,A-5671,-842.10", True),
        ("2025-03-25,Alder,A-5671,-84.21", False),  # too little
        ("2025-03-25,Alder,C-9034,-990.00", False),  # unrelated
        ("2025-03-25,Alder,A-5702,-842.10", False),  # of another bill
        ("2025-03-25,Birch,C-9034,-842.10", False),
        ("2025-01-25,Alder,C-9034,-842.10", False),  # before the payments
        ("2025-03-25,Alder,C-9034,842.10", False),  # a payment that only says "Refund"
    ],
)
def test_a_refund_is_the_vendors_later_credit_for_that_sum(book_from, credit, is_refund):
    book = book_from(f"{HEADER}{TWICE}\n    {credit},Refund,Parks")
    paid, [cited] = (
        [row.row_id for row in book.query(f"SELECT row_id FROM lines WHERE {where}")]
        for where in ("line < 4", "line = 5")
    )
    assert holds(book, "refunded", paid, [cited]) == is_refund


def test_one_credit_cited_twice_does_not_refund_two_extra_payments(book_from):
    third = "2025-03-18,Alder,A-5671,842.10,Annual report,Parks"
    book = book_from(f"{HEADER}{TWICE}\n    {third}\n    2025-03-25,Alder,C-9,-842.10,Credit,Parks")
    assert holds(book, "refunded", [0, 1], [4])
    assert not holds(book, "refunded", [0, 1, 3], [4, 4])
    assert not holds(book, "refunded", [0, 1], [4], exposure=Decimal("1684.20"))


@pytest.mark.parametrize("check", ["changed_bank_account", "self_approval", "a_users_rule"])
def test_a_refund_does_not_answer_a_failed_control(refunded, check):
    assert holds(refunded, "refunded", [3, 2], [7], checks=("duplicates",))
    assert not holds(refunded, "refunded", [3, 2], [7], checks=("duplicates", check))


def test_the_checks_that_claims_name_exist():
    names = {check.name for check in all_checks()}
    assert (REPEATS | SIZES | PURPOSES) - names == {"model"}


@pytest.mark.parametrize(("debited", "is_reversal"), [("Fuel", True), ("Bank", False)])
def test_a_reversal_undoes_every_line_and_a_settlement_does_not(book_from, debited, is_reversal):
    book = book_from(f"""entry,date,account,debit,credit
        1,2025-03-13,Fuel,45.10,
        1,2025-03-13,Payables,,45.10
        2,2025-03-14,Fuel,45.10,
        2,2025-03-14,Payables,,45.10
        3,2025-03-20,Payables,45.10,
        3,2025-03-20,{debited},,45.10""")
    assert holds(book, "refunded", [0, 2], [4]) == is_reversal
    assert not holds(book, "refunded", [0, 2], [2])


@pytest.mark.parametrize(
    ("second", "checks", "is_one_document"),
    [
        ("2025-03-13,Alder,A-5671,842.10,Annual report,Roads", (), True),
        ("2025-03-13,Alder,A-5671,842.10,Posters,Parks", (), True),
        ("2025-03-13,Alder,A-5671,842.10,Annual report,Roads", ("split_purchases",), False),
        ("2025-03-13,Alder,A-5671,842.10,Annual report,Parks", (), False),
        ("2025-03-13,Alder,A-5671,842.10,Annual report (copy),Parks", (), False),
        ("2025-03-19,Alder,A-5671,842.10,Annual report,Roads", (), False),
        ("2025-03-13,Alder,A-5672,842.10,Annual report,Roads", (), False),
    ],
)
def test_parts_share_a_document_and_differ_in_purpose(book_from, second, checks, is_one_document):
    book = book_from(f"{HEADER}\n2025-03-13,Alder,A-5671,842.10,Annual report,Parks\n{second}")
    assert holds(book, "parts", [0, 1], checks=checks) == is_one_document


@pytest.mark.parametrize(
    ("first", "second", "quote", "explains"),
    [
        ("Report 50% deposit", "Report 50% balance", "50% DEPOSIT", True),
        ("Report 50% deposit", "Report 50% balance", "Report", False),
        ("Report 50% deposit", "Report 50% balance", "first half", False),
        ("Report 50% deposit", "Report 50% balance", "depos", False),
        ("Report 50% deposit", "Report 50% balance", "", False),
        ("Leaflets", "Posters", "Posters", False),
        ("Annual report", "Annual report", "Annual report", False),
        ("Annual report", "Annual report urgent", "urgent", False),
        ("Annual report", "Second run approved by the director", "Second run", False),
        ("Annual report", "Refunded in April", "in April", False),
    ],
)
def test_a_quotation_tells_equal_payments_apart(book_from, first, second, quote, explains):
    book = book_from(f"""{HEADER}
        2025-03-13,Alder,A-5671,842.10,{first},Parks
        2025-03-26,Alder,A-5672,842.10,{second},Parks""")
    assert holds(book, "quotation", [0, 1], quote=quote) == explains


@pytest.mark.parametrize(
    ("day", "invoice", "is_due"),
    [("05-28", "R-9004", True), ("05-28", "R-6600", False), (None, "R-9004", False)],
    ids=["April's, late", "May's invoice again", "a thirteenth"],
)
def test_a_series_explains_only_what_it_makes_due(book_from, day, invoice, is_due):
    months = [month for month in range(1, 13) if month != 4 or not day]
    rent = [f"2025-{month:02}-25,Quay,R-{6100 + month * 100},1900.00" for month in months]
    second = f"2025-{day or '05-28'},Quay,{invoice},1900.00"
    book = book_from("\n".join(["date,vendor,invoice,amount", *rent, second]))
    in_may = [row.row_id for row in book.query("SELECT row_id FROM lines WHERE month(date) = 5")]
    assert holds(book, "series", in_may) == is_due
    assert not holds(book, "series", in_may, checks=("watchlist",))


@pytest.mark.parametrize(
    ("rate", "check", "explains"),
    [("856.22", "reworked_amounts", True), ("2568.66", "reworked_amounts", False),
     ("0.01", "reworked_amounts", False), ("856.22", "duplicates", False)],
)  # fmt: skip
def test_a_rate_must_run_through_the_vendors_other_bills(book_from, rate, check, explains):
    bills = [f"2025-03-{n},Heath,{n * Decimal('856.22')}" for n in (15, 18, 28, 29, 31)]
    book = book_from("\n".join(["date,vendor,amount", *bills]))
    assert holds(book, "rate", [0, 1], quote=rate, checks=(check,)) == explains


def test_a_category_does_not_explain_an_amount(book_from):
    book = book_from(f"{HEADER}{TWICE}\n    2025-04-20,Alder,A-59,9000,Computer Maintenance,Parks")
    assert not holds(book, "quotation", [3], quote="Computer", checks=("unusual_amounts",))


def test_every_objection_comes_at_once_and_a_failed_claim_leaves_no_prose(paid_twice, script):
    first, second = (
        script.verdict("explained", reason, probability=0.01, claims=[script.claim("series")])
        for reason in ("It is 7,319.55 monthly.", "It is monthly.")
    )
    model = script.Model(conclude=[first, second])
    judged = investigate(model, paid_twice, Case([3, 2]), tools=())
    repair = model.requests[1].messages[-1]["content"]
    assert "7,319.55" in repair and '"series" fails' in repair
    assert (judged.verdict, judged.probability) == ("unclear", 0.25)
    assert "monthly" not in judged.reasons[0]


def test_two_payments_are_no_series(paid_twice):
    assert not holds(paid_twice, "series", [3, 2])


def test_words_that_every_bill_has_explain_no_large_one(book_from):
    book = book_from(
        f"{HEADER}{TWICE}\n    2025-04-20,Alder,A-59,9000,Annual report for 5 years,Parks"
    )
    assert holds(book, "quotation", [3], quote="for 5 years")
    assert not holds(book, "quotation", [3], quote="Annual report")


def test_nor_do_words_that_any_ordinary_bill_has(book_from):
    book = book_from(f"{HEADER}{TWICE}\n    2025-04-20,Alder,A-59,9000,Leaflets April,Parks")
    assert holds(book, "quotation", [3], quote="Leaflets", checks=("items",))
    assert not holds(book, "quotation", [3], quote="Leaflets April", checks=("unusual_amounts",))
    assert not holds(book, "quotation", [3], quote="Leaflets", checks=("watchlist",))


@pytest.mark.parametrize("word", ["explained", "suspicious"])
@pytest.mark.parametrize(("quote", "is_there"), [("two halves", True), ("three parts", False)])
def test_a_clause_is_checked_against_its_document(paid_twice, script, word, quote, is_there):
    passage = Passage(file="policy.pdf", page=2, text="Printing is billed in two halves of 842.10.")
    book = replace(paid_twice, documents=[Document("policy.pdf", (passage,))])
    said = script.verdict(word, claims=[script.claim("clause", quote=f"is billed in {quote}")])
    model = script.Model(conclude=[said, said])
    judged = investigate(model, book, Case([3, 2], passages=(passage,)), tools=())
    assert judged.verdict == (word if is_there or word == "suspicious" else "unclear")
    assert ("fails" in judged.reasons[0]) != is_there
    assert f'"policy.pdf, page 2": "{passage.text}"' in model.requests[0].messages[1]["content"]
