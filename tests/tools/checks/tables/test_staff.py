import pytest

from crossfoot.findings import Criteria
from crossfoot.tools.checks.tables.matching.addresses import buildings
from crossfoot.tools.registry import find_tool

STAFF = """Employee ID,Name,Address,Phone,Bank Account,Leaving Date
    E1,"Lee, Ann","31 Orchard Road, Leeds",07700 900001,20-41-77 12345678,
    E2,Bo Ng,"1 Tower Way, Leeds",07700 900002,20-41-77 22223333,2025-03-14
    E3,Cy Kern,"8 Mill Lane, York",07700 900003,20-41-77 44445555,"""
VENDORS = """Vendor,Address,Phone,Bank Account
    Alder Holdings,31 ORCHARD RD.,,40-11-22 55556666
    Birch Projects,"2 Low Road, Hull",,40112255556666
    Cedar Hire,"8 Mill Lane, Hull",,30-99-88 44445555
    Damson Ltd,"1 Tower Way, Leeds",,
    Elder Ltd,"1 Tower Way, Leeds",,
    Fir Ltd,"1 Tower Way, Leeds",,
    Gorse Ltd,"1 Tower Way, Leeds",+44 7700 900003,"""
PAYMENTS = """Date,Vendor,Invoice,Amount,Approved By
    2025-01-14,Birch Projects,B1,240.00,alee
    2025-02-15,Cedar Hire,C1,60.00,bng
    2025-05-15,Cedar Hire,C2,70.00,bng"""


def test_links_are_found_through_two_steps_but_not_through_a_hub(client):
    hits = client(staff=STAFF, vendors=VENDORS, payments=PAYMENTS)
    assert hits("staff_links") == {
        "Birch Projects is linked to employee Lee, Ann through Alder Holdings": [
            *("lines 2", "staff 2", "vendors 2", "vendors 3")
        ],
        "Alder Holdings has the address of employee Lee, Ann": ["staff 2", "vendors 2"],
        "Gorse Ltd has the phone number of employee Cy Kern": ["staff 4", "vendors 8"],
    }
    assert list(hits("leavers").values()) == [["lines 4", "staff 3"]]

    check = find_tool("staff_links")
    hit = check.run(hits.book).hits[0]
    assert hit.factors["handled"]
    picture = check.picture(hits.book, hit.rows, Criteria())
    assert (len(picture.nodes), len(picture.edges)) == (5, 4)


def test_payment_into_an_employees_account_needs_no_vendor_list(client):
    payments = """Date,Vendor,Invoice,Amount,Bank Account
        2025-01-14,Alder Print,A1,240.00,40112255556666
        2025-02-15,Alder Print,A2,60.00,20417712345678"""
    assert list(client(staff=STAFF, payments=payments)("staff_links").values()) == [
        ["lines 3", "staff 2"]
    ]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("31 Orchard Road", "31 ORCHARD RD.", True),
        ("Rose Cottage, 31 Orchard Road, Leeds LS1 4AB", "31, Orchard Rd Leeds", True),
        ("Flat 2, 31 Orchard Road", "31 Orchard Rd Apt 2", True),
        ("450 North 5th Street, Reno NV 89501", "450 N. 5th St., Reno, 89501-1234", True),
        ("Hauptstraße 5, 10115 Berlin", "Haupt-Str. 5", True),
        ("12, rue de la Paix, 75002 Paris", "12 R. de la Paix 75002 PARIS", True),
        ("P.O. Box 77, Leeds", "PO BOX 77", True),
        ("31 Orchard Road", "13 Orchard Road", False),
        ("31 Orchard Road", "31 Orchard Close", False),
        ("31 Orchard Road, Leeds", "31 Orchard Road, York", False),
        ("Flat 2, 31 Orchard Road", "Flat 3, 31 Orchard Road", False),
        ("Leeds, LS1 4AB", "Leeds, LS1 4AB", False),
        ("Unknown", "Unknown", False),
    ],
)
def test_addresses_match_as_people_write_them(one, other, same):
    units = [{unit for _, unit in building} for building in buildings(enumerate([one, other]))]
    assert (list(map(len, units)) == [1]) == same


def test_expenses_repaid_to_an_employee_are_no_link(client):
    payments = """Date,Vendor,Invoice,Description,Amount,Bank Account
        2025-01-14,Alder Print,A1,Leaflets,240.00,40112255556666
        2025-02-15,Ann Lee,X1,Expenses for January,60.00,20417712345678"""
    assert client(staff=STAFF, payments=payments)("staff_links") == {}


def test_a_files_own_headers_do_not_disturb_the_match(client):
    def with_columns(text):
        header, *rows = text.splitlines()
        return "\n".join([f"{header},Person,Record,Owner,Key", *(f"{r},,,," for r in rows)])

    plain = client(staff=STAFF, vendors=VENDORS, payments=PAYMENTS)
    expected = {check: plain(check) for check in ("staff_links", "leavers")}
    hits = client(staff=with_columns(STAFF), vendors=with_columns(VENDORS), payments=PAYMENTS)
    assert {check: hits(check) for check in expected} == expected
