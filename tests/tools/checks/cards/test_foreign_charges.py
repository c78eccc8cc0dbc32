import random
from datetime import date, timedelta

import pytest

from crossfoot.tools import find_tool

CARD = "date,merchant,cardholder,merchant category,amount,currency"
MONDAY = date(2025, 1, 6)
FUEL = [(7 * (n // 3) + n % 3, "Ash Fuel", "C1", "Fuel", 60.2 + n, "GBP") for n in range(90)]
SHOPS = ["Kino", "Pizza Hub", "Lamp Den", "Shoe Box", "Bike Fix", "Taxi Co"]
BURST = [(42 + n // 2, shop, "C1", shop, 80 + n, "GBP") for n, shop in enumerate(SHOPS)]


@pytest.fixture
def hits_in(book_from):
    def run(rows, header=CARD):
        lines = [",".join(map(str, [MONDAY + timedelta(day), *cells])) for day, *cells in rows]
        return find_tool("foreign_charges").run(book_from("\n".join([header, *lines]))).hits

    return run


def test_a_burst_is_one_hit_that_says_what_happened(hits_in):
    [hit] = hits_in(FUEL + BURST)
    assert hit.title == "Burst of charges at 6 merchants new to C1"
    assert (len(hit.rows), hit.exposure, hit.at_most) == (6, 495, "high")
    assert hit.reasons[0].startswith("From 2025-02-17 to 2025-02-19 C1 had 6 charges, GBP 495.00")


def test_new_merchants_weeks_apart_are_no_finding(hits_in):
    assert hits_in(FUEL + [(28 * n, *row[1:]) for n, row in enumerate(BURST)]) == []


def test_merchants_that_the_card_returns_to_are_its_habit(hits_in):
    assert hits_in(FUEL + BURST + [(day + 70, *row) for day, *row in BURST]) == []


def test_one_charge_is_found_when_all_about_it_is_foreign(hits_in):
    [hit] = hits_in([*FUEL, (47, "WWW.TOPUP.COM", "C1", "Telecommunication", 20, "JMD")])
    assert hit.title == "JMD 20.00 at WWW.TOPUP.COM, a merchant new to C1"
    assert "WWW.TOPUP.COM charged in JMD, which the book sees in 1 of its 30 weeks." in hit.reasons
    assert "1 charge fell on a Saturday or Sunday." in hit.reasons
    assert all(hit.factors[name] for name in ("online", "remote_trade", "at_weekend"))


def test_sums_in_different_currencies_are_not_added(hits_in):
    [hit] = hits_in([*FUEL, *BURST, (43, "Tabac", "C1", "Kiosk", 9, "EUR")])
    assert hit.exposure is None
    assert "in all" not in hit.reasons[0]


def test_every_merchant_is_cited_before_any_is_repeated(hits_in):
    [hit] = hits_in(FUEL + BURST + [BURST[0]] * 20)
    assert len(hit.rows) == 26
    assert max(hit.rows[:6]) - min(hit.rows[:6]) >= 20


def test_credits_are_mentioned_only_when_they_come_from_elsewhere(hits_in):
    def credited(name):
        credits = [(60, name or row[1], "C1", "", -row[4], "GBP") for row in BURST]
        return any("Credits" in reason for reason in hits_in(FUEL + BURST + credits)[0].reasons)

    assert credited("Bank Adjustment")
    assert not credited(None)


def test_a_departments_new_vendors_stay_low(hits_in):
    [hit] = hits_in(FUEL + BURST, "date,supplier,department,account,amount,currency")
    assert hit.at_most == "low"


def test_a_book_of_one_week_has_no_habits_to_judge_by(hits_in):
    assert hits_in(BURST) == []


def test_order_of_the_rows_changes_nothing(hits_in):
    rows = FUEL + BURST
    assert hits_in(random.Random(0).sample(rows, len(rows))) == hits_in(rows)


def test_the_check_answers_to_card_bursts():
    assert find_tool("card_bursts").name == "foreign_charges"
