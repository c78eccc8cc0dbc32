from decimal import Decimal

import pytest

SUMS = [Decimal(n) for n in ("41.20", "310.55", "18.99", "77.10")]


def journal(header, row):
    rows = [
        row(f"2024-03-{n + 4:02}", f"V{n + 70}", account, sign * amount)
        for n, amount in enumerate(SUMS)
        for account, sign in ((6100 + n % 2 * 100, 1), (2100, -1))
    ]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "money",
    [
        lambda amount: f"{amount},",
        lambda amount: f"{max(amount, 0)},{max(-amount, 0)}",
        lambda amount: f"{abs(amount)},{'q' if amount > 0 else 'z'}",
    ],
    ids=["signed", "two columns", "a direction"],
)
def test_postings_that_balance_are_a_journal_under_any_headers(book_from, money):
    book = book_from(journal("qa,qb,qc,qd,qe", lambda d, e, a, n: f"{d},{e},{a},{money(n)}"))
    [source] = book.sources
    assert (book.kind, source.total, source.credits) == ("journal", sum(SUMS), sum(SUMS))
    assert (source.columns["entry"], source.columns["account"]) == ("qb", "qc")
    assert book.value("SELECT sum(credit) FROM lines WHERE account = '2100'") == sum(SUMS)


def test_which_side_is_the_debit_stays_a_guess(book_from):
    text = journal(
        "Date,Entry,Account,Amount,qe", lambda d, e, a, n: f"{d},{e},{a},{abs(n)},{n > 0}"
    )
    [source] = book_from(text).sources
    assert (source.basis["amount"], source.basis["side"]) == ("proved", "values")
    assert "'False' under 'qe' are taken for credits" in source.warnings[0]


def test_two_columns_never_filled_together_are_two_sides(book_from):
    [source] = book_from("""Date,Payee,qc,qd
        2024-03-14,Alder,,10.00
        2024-03-15,Quay,4.00,
        2024-03-16,Oak,,25.50""").sources
    assert (source.columns["debit"], source.total) == ("qd", Decimal("31.50"))
    assert "--map debit=" in source.warnings[0]


def test_a_rare_number_beside_the_amount_is_no_side(book_from):
    rows = [f"2024-03-14,Alder,{n}.50,{'' if n % 60 else 9100}" for n in range(1, 120)]
    [source] = book_from("\n".join(["Date,Payee,Paid,qd", *rows])).sources
    assert source.columns["amount"] == "Paid"


@pytest.mark.parametrize("tax", [0, 6])
def test_a_total_that_repeats_on_each_line_is_not_the_amount(book_from, tax):
    [source] = book_from(f"""Date,Vendor,Invoice,Total,Tax,qf
        2024-03-14,Alder,A1,{30 + tax}.00,{tax}.00,10.00
        2024-03-14,Alder,A1,{30 + tax}.00,{tax}.00,20.00
        2024-03-15,Quay,B7,{45 + tax}.00,{tax}.00,40.00
        2024-03-15,Quay,B7,{45 + tax}.00,{tax}.00,5.00""").sources
    assert (source.total, source.basis["amount"]) == (75, "proved")


def test_a_bill_paid_twice_keeps_both_amounts(book_from):
    [source] = book_from("""Date,Vendor,Invoice,Gross,Net
        2024-03-14,Alder,A1,120.00,100.00
        2024-03-19,Alder,A1,120.00,100.00
        2024-03-15,Quay,B7,60.00,50.00""").sources
    assert (source.total, source.warnings) == (300, [])


@pytest.mark.parametrize(
    "header", ["Amount,Currency,Amount in EUR", "Local amount,Local currency,Amount"]
)
def test_foreign_amounts_yield_to_those_in_the_home_currency(book_from, header):
    book = book_from(f"""Date,Merchant,{header}
        2024-03-14,Alder,1600.00,JPY,10.00
        2024-03-15,Quay,20.00,EUR,20.00""")
    assert (book.sources[0].totals, book.sources[0].warnings) == ({"EUR": 30}, [])
    assert book.query("SELECT original_currency FROM lines") == [("JPY",), ("EUR",)]


def test_a_home_amount_may_be_given_on_foreign_rows_only(book_from):
    [source] = book_from("""Date,Vendor,Invoice Amount,Currency,Base Amount
        2024-03-14,Alder,1600.00,JPY,10.00
        2024-03-15,Quay,20.00,EUR,
        2024-03-16,Oak,5.00,EUR,""").sources
    assert (source.totals, source.warnings) == ({"EUR": 35}, [])
