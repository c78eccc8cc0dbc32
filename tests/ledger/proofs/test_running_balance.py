import random
from decimal import Decimal

import pytest

NAMES = ["Alder Printing", "Quay Lettings", "Oak Supply", "Cedar Freight", "Elm Garage"]
PAID = [Decimal(n) for n in ("41.20", "310.55", "-500.00", "18.99", "77.10", "-64.25", "903.00")]


def statement(header, row, change=lambda rows: rows, opening=5000):
    """`row` gets the day, name, sum paid out and balance."""
    rows, balance = [], Decimal(opening)
    for n, paid in enumerate(PAID):
        balance -= paid
        rows.append(row(f"2024-03-{n + 4:02}", NAMES[n % 5], paid, balance))
    return "\n".join([header, *change(rows)])


def signed(day, name, paid, balance):
    return f"{day},{name},{-paid},{balance}"


LAYOUTS = {
    "balance first": lambda d, n, paid, b: f"{d},{b},{n},{-paid},x",
    "credits first": lambda d, n, paid, b: (
        f"{d},{n},{max(-paid, 0) or ''},{max(paid, 0) or ''},{b}"
    ),
    "unknown marks": lambda d, n, paid, b: f"{d},{n},{abs(paid)},{'q' if paid > 0 else 'z'},{b}",
    "before and after": lambda d, n, paid, b: f"{d},{n},{b + paid},{b},{-paid}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", [1, -1])
def test_the_balance_proves_the_amount_and_its_sign_under_any_headers(book_from, layout, order):
    book = book_from(statement("qa,qb,qc,qd,qe", LAYOUTS[layout], lambda rows: rows[::order]))
    [source] = book.sources
    assert book.query("SELECT vendor, spend FROM lines") == list(zip(NAMES * 2, PAID, strict=False))
    assert (source.reconciled, source.basis["balance"], source.warnings) == (True, "proved", [])


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (lambda rows: rows[:3] + rows[4:], [5]),
        (lambda rows: (rows[:3] + rows[4:])[::-1], [4]),
        (lambda rows: [row.replace("-18.99", "-81.99") for row in rows], [5]),
        (lambda rows: [*rows[:4], rows[3], *rows[4:]], [6]),
        (lambda rows: [*rows[:-1], rows[-1].replace("-903.00", "-93.00")], [8]),
        (lambda rows: [row.replace("-18.99", "0.00") for row in rows], [5]),
        (lambda rows: ["2024-03-01,Opening balance,,5500.00", *rows], [2]),
        (lambda rows: [*rows, "2024-03-31,Closing balance,,1.00"], [9]),
        (lambda rows: random.Random(1).sample(rows, len(rows)), []),
    ],
    ids=[
        *("missing", "missing, newest first", "altered", "repeated", "last altered", "zeroed"),
        *("wrong opening", "wrong closing", "shuffled"),
    ],
)
def test_a_break_is_reported_by_line(book_from, change, lines):
    [source] = book_from(statement("Date,Payee,Amount,Balance", signed, change)).sources
    assert (source.balance_breaks, source.reconciled) == (lines, not lines)
    assert [f"line {line}:" in source.warnings[0] for line in lines] == [True] * len(lines)


def test_each_account_has_a_balance_of_its_own(book_from):
    first, second = (
        statement("", lambda *row, kind=kind: f"{signed(*row)},{kind}", opening=start).split()
        for kind, start in (("Current", 5000), ("Savings", 81234))
    )
    rows = " ".join([*first, *second]).replace(" 2024", "\n2024")
    [source] = book_from(f"Date,Payee,Amount,Balance,Product\n{rows}").sources
    assert (source.rows, source.reconciled) == (14, True)


def test_a_balance_printed_now_and_then_is_tested(book_from):
    text = statement(
        "Date,Payee,Amount,Balance",
        lambda day, name, paid, b: signed(day, name, paid, "" if int(day[-1]) % 2 else b),
    )
    assert book_from(text).sources[0].reconciled


def test_a_fee_beside_the_amount_is_part_of_the_movement(book_from):
    text = statement(
        "Date,Payee,Gross,Fee,Net,Balance",
        lambda day, name, paid, balance: f"{day},{name},{1 - paid},-1.00,{-paid},{balance}",
    )
    [source] = book_from(text).sources
    assert (source.columns["amount"], source.reconciled) == ("Gross", True)


def test_the_balance_signs_amounts_that_have_no_signs(book_from):
    text = statement("Date,Payee,Amount,Balance", lambda d, n, paid, b: f"{d},{n},{abs(paid)},{b}")
    assert [spend for (spend,) in book_from(text).query("SELECT spend FROM lines")] == PAID


def test_a_counter_beside_small_numbers_is_no_balance(book_from):
    rows = [f"2024-03-{1 + n % 28:02},Alder,{n * 7 % 3 + 1},{n + 100}" for n in range(60)]
    [source] = book_from("\n".join(["Date,Vendor,Amount,Seq", *rows])).sources
    assert (source.proofs, source.reconciled) == ([], None)


def test_a_balance_that_does_not_follow_the_amounts_is_a_warning(book_from):
    text = statement("Date,Payee,Amount,Balance", lambda d, n, paid, b: signed(d, n, paid, b * 3))
    [source] = book_from(text).sources
    assert source.reconciled is None
    assert "not the running sum" in source.warnings[0]


@pytest.mark.parametrize(("closing", "agrees"), [("86.00", True), ("80.00", False)])
def test_rows_must_lead_from_the_opening_balance_to_the_closing_one(book_from, closing, agrees):
    [source] = book_from(f"""Date,Description,Amount
        2024-03-01,Opening balance,100.00
        2024-03-14,Alder,-10.00
        2024-03-15,Quay,-4.00
        2024-03-31,Closing balance,{closing}""").sources
    assert source.controls == {"opening and closing balances": agrees}
