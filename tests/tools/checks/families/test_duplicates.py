import pytest

BILLS = "vendor,invoice,amount"
FIRST = (10, "Alder Printing", "INV-48213", "842.10")


def lines(finding):
    return [row.line for row in finding.rows]


@pytest.mark.parametrize("day", [10, 13, 200])
@pytest.mark.parametrize(
    "invoice", ["INV-48213", "inv 48213", "48213", "INV-48213A", "INV-48213-1", "INV-42813"]
)
def test_same_or_altered_invoice_is_high_at_any_distance(findings_in, day, invoice):
    [finding] = findings_in("duplicates", BILLS, [FIRST, (day, FIRST[1], invoice, "842.10")])
    assert (sorted(lines(finding)), finding.priority) == ([2, 3], "high")
    assert str(finding.exposure) == "842.10"


def test_bill_without_a_number_paid_twice_in_a_week_names_the_later_first(findings_in):
    [finding] = findings_in(
        "duplicates", "payee,amount", [(3, "Alder Printing", 842.1), (6, "Alder Printing", 842.1)]
    )
    assert lines(finding) == [3, 2]
    assert finding.priority != "low"


@pytest.mark.parametrize("name", ["ALDER PRINTING LTD", "Alder Prnting", "Alder Printing Services"])
def test_variant_name(findings_in, name):
    rows = [(3, "Alder Printing", 842.1), (20, name, 842.1), (21, "Ash Haulage", 842.1)]
    [finding] = findings_in("duplicates", "vendor,amount", rows)
    assert lines(finding) == [3, 2]
    assert "two vendor records" in finding.title


def test_second_vendor_number(findings_in):
    rows = [(3, 2002, 77120, 842.1), (40, 9014, 77120, 842.1)]
    [finding] = findings_in("duplicates", "vendor number,invoice,amount", rows)
    assert finding.priority == "high"


def test_invoice_of_several_lines_paid_twice_is_one_finding(findings_in):
    rows = [(day, "Alder", "A771", amount) for day in (3, 19) for amount in (100.5, 220.25, 80)]
    [finding] = findings_in("duplicates", BILLS, rows)
    assert (len(finding.rows), str(finding.exposure)) == (6, "400.75")


@pytest.mark.parametrize(
    "rows",
    [
        [(31, "Quay Lettings", "", 1900), (59, "Quay Lettings", "", 1900)],
        [(30 * month, "Quay Lettings", "LEASE-17", 1900) for month in range(12)],
        [(7 * week, "Quay Cleaning", "", 212.4) for week in range(20)],
        [FIRST, (12, *FIRST[1:3], "-842.10"), (14, *FIRST[1:])],
        [FIRST, (12, *FIRST[1:]), (40, FIRST[1], "CN-9", "-842.10")],
        [(3, "REDACTED", "", 842.1), (4, "REDACTED", "", 842.1), FIRST],
    ],
    ids=["rent", "standing reference", "weekly", "void and reissue", "refunded", "placeholder"],
)
def test_innocent_repeats(findings_in, rows):
    assert findings_in("duplicates", BILLS, rows) == []


@pytest.mark.parametrize(
    "rows",
    [
        [(day, "Alder", f"INV-{5001 + day}", 249) for day in (1, 2, 3, 9, 15, 16, 30)],
        [FIRST, (12, FIRST[1], "INV-48214", "842.10")],
        [FIRST, FIRST, (*FIRST[:3], "19.99")],
        [(10 + 30 * month, *FIRST[1:]) for month in range(3)],
        [(day, "Cafe", "", 4.5) for day in (1, 2)],
    ],
    ids=[
        "fixed price",
        "the next invoice",
        "two like lines of a longer invoice",
        "instalments",
        "coffee",
    ],
)
def test_doubtful_repeats_are_low(findings_in, rows):
    assert {finding.priority for finding in findings_in("duplicates", BILLS, rows)} <= {"low"}


def test_a_refund_long_after_does_not_excuse_a_recurring_amount_paid_twice(findings_in):
    rows = [(30 * n, "Quay Lettings", f"R{4100 + 37 * n}", 1900) for n in range(12)]
    rows += [(3, *rows[0][1:]), (335, "Quay Lettings", "CN-7", -1900)]
    assert lines(findings_in("duplicates", BILLS, rows)[0]) == [14, 2]


def test_one_invoice_spread_over_accounts(findings_in):
    rows = [(*FIRST, account) for account in ("Marketing", "Stationery")]
    assert findings_in("duplicates", f"{BILLS},account", rows) == []


def test_currencies_are_never_compared(findings_in):
    rows = [(*FIRST, "USD"), (*FIRST, "EUR")]
    assert findings_in("duplicates", f"{BILLS},currency", rows) == []


def test_a_vendor_who_always_repeats_ranks_below_one_who_never_does(findings_in):
    rows = [(n, "Tyre Depot", 900.1 + n) for n in range(30) for _ in range(2)]
    rows += [(n, "Alder", 500.3 + n) for n in range(30)] + [(5, "Alder", 505.3)]
    assert findings_in("duplicates", "vendor,amount", rows)[0].subject == "Alder"


@pytest.mark.parametrize("name", ["Ader Printing Works", "Alder Prin. Wo.", "A. Printing Works"])
def test_name_mistyped_at_its_start_or_abbreviated(findings_in, name):
    rows = [(3, "Alder Printing Works", 842.1), (20, name, 842.1), (21, "Birch Haulage", 90)]
    [finding] = findings_in("duplicates", "vendor,amount", rows)
    assert "two vendor records" in finding.title


def test_like_businesses_are_not_one_vendor(findings_in):
    rows = [(3, "Ash Nursing Home", 842.1), (3, "Aldergrove Nursing Home", 842.1)]
    assert findings_in("duplicates", "vendor,amount", rows) == []


def test_letters_typed_for_digits(findings_in):
    rows = [(3, "Alder", "51010418", 842.1), (31, "Alder", "5IOIO4I8", 842.1)]
    assert findings_in("duplicates", BILLS, rows)[0].priority == "high"


def test_a_record_used_once_amid_a_recurring_amount(findings_in):
    rows = [(day, "Alder Printing", 600) for day in (1, 14, 16, 29)]
    rows += [(15, "Alder Printing Inc.", 600)]
    [finding] = findings_in("duplicates", "vendor,amount", rows)
    assert 6 in lines(finding)


@pytest.mark.parametrize(("days", "found"), [(45, 1), (61, 0), (91, 0)])
def test_seldom_paid_vendor_weeks_apart_but_not_whole_months(findings_in, days, found):
    rows = [(3, "Alder", 920.95), (3 + days, "Alder", 920.95)]
    assert len(findings_in("duplicates", "vendor,amount", rows)) == found


def test_a_repeat_within_a_large_delivery_ranks_below_one_on_its_own(findings_in):
    rows = [(5, "Alder", 500.3 + n) for n in range(30)] + [(5, "Alder", 500.3)]
    rows += [(n, "Birch", 400.3 + n) for n in range(30)] + [(0, "Birch", 400.3)]
    assert findings_in("duplicates", "vendor,amount", rows)[0].subject == "Birch"


def test_money_is_judged_against_the_book(findings_in):
    def score(amount):
        rows = [(n, f"Shop {n}", f"S{n}7", 9000.25 + n) for n in range(30)]
        rows += [(day, *FIRST[1:3], amount) for day in (1, 9)]
        return findings_in("duplicates", BILLS, rows)[0].score

    assert score(3.51) < score(35100.07) - 1


def test_a_third_payment_months_later_makes_no_instalments(findings_in):
    twice = [(day, *FIRST[1:]) for day in (10, 38)]
    [pair] = findings_in("duplicates", BILLS, twice)
    [three] = findings_in("duplicates", BILLS, [*twice, (263, *FIRST[1:])])
    assert three.priority == pair.priority != "low"
