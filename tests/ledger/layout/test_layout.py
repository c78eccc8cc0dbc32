from decimal import Decimal

import pytest

from crossfoot.ledger import ReadError


def reasons(book):
    return {aside.line: aside.reason for aside in book.sources[0].set_aside}


def test_every_line_is_loaded_or_set_aside_under_its_own_number(book_from):
    book = book_from("""Spending report

        Date,Supplier,Note,Amount
        14/03/2024,Alder,"two

        paragraphs",10.00
        Date,Supplier,Note,Amount
        15/03/2024,Quay,,25.00
        ,,,35.00
        Figures include VAT""")
    assert [row.line for row in book.query("SELECT line FROM lines")] == [4, 8]
    assert reasons(book) == {
        1: "title",
        2: "blank line",
        3: "header",
        7: "repeated header",
        9: "total row",
        10: "heading or note",
    }
    assert (book.sources[0].printed_total, book.sources[0].reconciled) == (35, True)


def test_a_supplier_called_total_is_a_payment(book_from):
    book = book_from("""date,vendor,amount
        2024-03-14,Alder,60.00
        2024-03-15,TOTAL,60.00
        2024-03-16,Total Gas,120.00
        2024-03-17,TOTAL,45.10""")
    assert (book.size, book.sources[0].warnings) == (4, [])


def test_a_dated_total_is_known_by_its_sum(book_from):
    book = book_from("""date,vendor,amount
        2024-03-14,Alder,60.00
        2024-03-15,Quay,15.00
        2024-03-31,Total,75.00""")
    assert book.sources[0].total == 75


def test_a_printed_total_that_differs_is_reported(book_from):
    [source] = book_from("""date,vendor,amount
        2024-03-14,Alder,60.00
        2024-03-15,Quay,15.00
        Total,,80.00""").sources
    assert (source.total, source.printed_total, source.reconciled) == (75, 80, False)
    assert "80.00" in source.warnings[0]


def test_a_payment_with_no_date_is_not_taken_for_a_subtotal(book_from):
    book = book_from("""date,vendor,invoice,amount
        2024-03-14,Alder,17,60.00
        ,Alder,18,60.00""")
    assert book.size == 2
    assert book.sources[0].warnings == ["Kept with no date: line 3."]


def test_unlabelled_subtotals_even_of_one_row(book_from):
    book = book_from("""unit,date,vendor,amount,currency
        Parks,2024-03-14,Alder,60.00,CAD
        Parks,,,60.00,CAD
        Roads,2024-03-15,Quay,1.00,CAD
        Roads,2024-03-15,Oak,2.00,CAD
        Roads,,,3.00,CAD
        Water,2024-03-15,Quay,4.00,CAD
        ,,,4.00,CAD""")
    [source] = book.sources
    assert (source.rows, source.printed_total, source.reconciled) == (4, 67, True)


def test_dated_subtotals_with_no_name(book_from):
    rows = "2024-03-15,Alder,5.00\n2024-03-15,Quay,6.00\n2024-03-15,,11.00\n"
    assert book_from("date,vendor,amount\n" + rows * 2).sources[0].total == 22


def test_further_lines_of_a_payment_are_kept(book_from):
    book = book_from("""date,vendor,invoice,fund,amount
        2024-03-14,Alder,17,A,60.00
        ,,,B,60.00
        ,,,C,7.00
        2024-03-15,Quay,18,A,1.00""")
    assert book.sources[0].total == 128


def test_columns_that_were_never_split_are_refused(book_from):
    with pytest.raises(ReadError, match="fixed widths"):
        book_from("Date        Supplier   Amount\n14/03/2024  Alder       10.00")


def test_tables_side_by_side_are_reported(book_from):
    book = book_from("Date,Amount,,Date,Amount\n2024-03-14,1.00,,2024-04-14,2.00")
    assert "side by side" in book.sources[0].warnings[0]


def test_a_bare_column_of_amounts_and_its_sum(book_from):
    assert book_from("amount\n10.50\n20.00\n31.00\n61.50").sources[0].total == Decimal("61.50")


def test_a_long_preamble(book_from):
    notes = "".join(f"Note {n}, which is long, and has commas\n" for n in range(150))
    book = book_from(notes + "Date;Supplier;Amount\n14.03.2024;Alder;1,50\n15.03.2024;Quay;2,00")
    assert book.sources[0].total == Decimal("3.50")


def test_a_stray_quote_swallows_no_rows(book_from):
    book = book_from("""date,vendor,amount
        2024-03-14,"Best" Foods,1.00
        2024-03-15,"Alder,2.00
        2024-03-16,Quay,4.00
        2024-03-17,Pipes 12",8.00""")
    vendors = [row.vendor for row in book.query("SELECT vendor FROM lines")]
    assert vendors == ['"Best" Foods', '"Alder', "Quay", 'Pipes 12"']


def test_a_quote_closed_early_in_the_next_row_swallows_nothing(book_from):
    book = book_from("""date,vendor,fund,note,amount
        2024-03-14,Alder,A,"see file,1.00
        2024-03-15,Pipes 12",B,x,2.00""")
    assert book.sources[0].total == 3


def test_a_late_row_that_is_wider_loses_nothing(book_from):
    rows = "2024-03-14,Alder,1.00\n" * 2500
    book = book_from(f"date,vendor,amount\n{rows}2024-03-15,Quay,2.00,,see note")
    assert book.value('SELECT max("column 5") FROM lines') == "see note"


def test_a_long_empty_tail_is_one_entry(book_from):
    book = book_from("date,vendor,amount\n2024-03-14,Alder,1.00\n" + ",,\n" * 5000)
    assert reasons(book) == {1: "header", 3: "blank lines, to line 5002"}


@pytest.mark.parametrize("below", ["", "\nNil return,,"])
def test_a_nil_return_is_refused(book_from, below):
    with pytest.raises(ReadError, match="no transactions"):
        book_from("Date,Supplier,Amount" + below)
