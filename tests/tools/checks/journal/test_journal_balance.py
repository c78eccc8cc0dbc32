from decimal import Decimal

import pytest

from crossfoot.tools import find_tool

LEDGER = """
    2024-01-01 open Assets:Bank
    2024-01-01 open Assets:Fund
    2024-01-01 open Assets:Euros
    2024-01-01 open Expenses:Food
    2024-01-02 * "Units at cost, within tolerance"
      Assets:Fund  3.333 FUND {30.00 USD}
      Assets:Bank  -99.99 USD
    2024-01-03 * "Euros at a price, within tolerance"
      Assets:Euros  10.00 EUR @ 1.0833 USD
      Assets:Bank  -10.83 USD
    2024-01-04 * "Lunch"
      Expenses:Food  12.50 USD
      Assets:Bank  -%s USD
    2024-02-01 balance Assets:Bank  -%s USD
    2024-03-01 balance Assets:Bank  -%s USD
"""


@pytest.fixture
def ledger(book_from):
    pytest.importorskip("beancount")
    return lambda paid, balance: book_from(LEDGER % (paid, balance, balance), "main.beancount")


def test_unbalanced_entry_puts_the_difference_at_stake(journal):
    journal.monthly(40, "Fees")
    odd = journal.post("2024-05-06", 700, off_by=9)
    [hit] = journal.run("unbalanced").hits
    assert (journal.numbers(hit), hit.exposure, hit.at_least) == ([odd], 9, "high")


def test_entry_across_currencies_is_a_question_about_the_data(journal):
    journal.monthly(40, "Fees", currency="USD")
    journal.post("2024-05-06", 700, currency="USD")
    journal.rows[-1] |= {"Currency": "EUR", "Credit": "640.00"}
    [hit] = journal.run("unbalanced").hits
    assert "different currencies" in hit.title
    assert hit.at_most == "medium"


def test_many_unbalanced_entries_are_one_hit(journal):
    journal.trade()
    for day in range(1, 26):
        journal.post(f"2024-05-{day:02}", 700, off_by=2)
    [hit] = journal.run("unbalanced").hits
    assert hit.exposure == 50


def test_beancount_balances_at_cost_and_price(ledger):
    book = ledger("12.50", "123.32")
    assert find_tool("unbalanced").run(book).hits == []
    assert find_tool("balance_assertions").run(book).hits == []


def test_beancount_entry_beyond_its_tolerance(ledger, lines_of):
    book = ledger("12.49", "123.31")
    [hit] = find_tool("unbalanced").run(book).hits
    assert (set(lines_of(book, hit)), hit.exposure) == ({11}, Decimal("0.01"))


def test_failed_assertions_with_one_cause_point_at_the_posting(ledger, lines_of):
    book = ledger("12.50", "110.82")
    [hit] = find_tool("balance_assertions").run(book).hits
    assert (lines_of(book, hit), hit.exposure, hit.at_least) == ([11], Decimal("12.50"), "high")
    assert "1 later assertion" in hit.reasons[-1]
