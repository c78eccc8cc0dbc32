import pytest

BILLS = "vendor,invoice,amount"
COVER = [
    (4 * n, f"Supplier {'ABCDEFGH'[n % 8] * 3}", 7001 + 37 * n, 90.37 + 13 * n) for n in range(90)
]


def test_shell_vendor(findings_in):
    shell = [(200 + 25 * n, "Apex Advisory", 101 + n, 3000 + 500 * n) for n in range(5)]
    [finding] = findings_in("shell_vendors", BILLS, COVER + shell)
    assert finding.priority == "high"
    assert finding.title == (
        "Apex Advisory is new, numbers its invoices in sequence and bills round sums"
    )


@pytest.mark.parametrize(
    "rows",
    [
        [(30 * n, "Quay Lettings", 101 + n, 2000) for n in range(12)],
        [(200 + 25 * n, "Birch Timber", 5100 + 83 * n, 812.45 + 97 * n) for n in range(5)],
    ],
    ids=["landlord", "merely new"],
)
def test_not_a_shell(findings_in, rows):
    assert findings_in("shell_vendors", BILLS, COVER + rows) == []


def test_nobody_is_new_after_a_gap_in_the_records(findings_in):
    later = [(600 + 5 * n, "Apex Advisory", 101 + n, 3000 + 500 * n) for n in range(5)]
    [finding] = findings_in("shell_vendors", BILLS, COVER + later)
    assert "new" not in finding.title


def test_shared_bank_account_but_not_placeholders_or_spellings(findings_in):
    rows = [
        (1, "Alder Printing", "20-11-45 7781234", 500),
        (2, "ALDER PRINTING LTD", "20-11-45 7781234", 510),
        (3, "Apex Advisory", "201145 7781234", 900),
        (4, "Birch Timber", "00000000", 70),
        (5, "Cedar Metals", "00000000", 80),
    ]
    [finding] = findings_in("shared_details", "vendor,bank account,amount", rows)
    assert finding.rows[0].line == 4
    assert (finding.exposure, finding.priority) == (900, "high")


@pytest.mark.parametrize(
    ("check", "column"),
    [("changed_bank_account", "bank account"), ("miscoded_payments", "account")],
)
def test_departure_from_a_settled_account(findings_in, check, column):
    rows = [(9 * n, "Alder", "66120045" if n != 7 else "71339902", 800 + n) for n in range(12)]
    rows += [(9 * n, "Birch", ["51220071", "53007712"][n % 2], 300 + n) for n in range(12)]
    [finding] = findings_in(check, f"vendor,{column},amount", rows)
    assert [row.line for row in finding.rows] == [9]
    assert finding.priority != "low"


@pytest.mark.parametrize(("number", "found"), [("17", 1), ("SI-40977", 0)])
def test_an_invoice_number_out_of_style(findings_in, number, found):
    rows = [(20 * n, "Alder", f"SI-{40100 + 31 * n}", 800.5 + n) for n in range(12)]
    rows += [(90, "Alder", number, 2400.75)]
    assert len(findings_in("odd_invoice_numbers", BILLS, rows)) == found
