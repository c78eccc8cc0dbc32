import pytest

ROWS = """2024-03-14,Alder,10.00,{0}
    2024-03-15,Quay,400.00,{1}
    2024-03-16,Oak,25.00,{0}"""


@pytest.mark.parametrize(
    ("header", "kept", "void"),
    [("Status", "", "VOID"), ("qd", "Completed", "Reverted"), ("Is Cancelled", "0", "1")],
)
def test_a_voided_row_is_set_aside_listed_and_queryable(book_from, header, kept, void):
    book = book_from(f"Date,Payee,Amount,{header}\n    {ROWS.format(kept, void)}")
    source = book.sources[0]
    assert (source.rows, source.total) == (2, 35)
    assert (source.set_aside[-1].line, source.set_aside[-1].reason) == (3, "voided")
    assert book.query("SELECT line, amount FROM voided") == [(3, 400)]


def test_a_void_that_a_later_row_reverses_stays_with_it(book_from):
    rows = f"{ROWS.format('Paid', 'Void')}\n    2024-03-20,Quay,-400.00,Paid"
    source = book_from(f"Date,Payee,Amount,Status\n    {rows}").sources[0]
    assert (source.rows, source.total) == (4, 35)


def test_the_word_in_a_memo_voids_nothing(book_from):
    assert book_from(f"Date,Payee,Amount,Memo\n    {ROWS.format('Rent', 'Void')}").size == 3
