import pytest

from crossfoot.tools.checks.group.paid_by_two_entities import paid_by_two_entities

FIRST = "North,2025-03-13,Alder Printing,INV-88417,8420.10"


@pytest.mark.parametrize(
    ("others", "found"),
    [
        (["South,2025-05-20,Alder Printing,INV-88417,8420.10"], True),
        (["South,2025-03-20,ALDER PRINTING LTD,0088417,8420.10"], True),
        (["South,2025-03-20,Alder Group Services,INV-88417,8420.10"], True),
        (["South,2025-03-20,Alder Printing,,8420.10"], True),
        (["South,2025-09-20,Alder Printing,,8420.10"], False),
        (["South,2025-03-20,Alder Printing,INV-88418,8420.10"], False),
        (["South,2025-03-20,Alder Printing,INV-88417,1204.55"], False),  # each pays its share
        (["NORTH,2025-03-20,Alder Printing,INV-88417,8420.10"], False),  # that is `duplicates`
        (
            [
                "South,2025-03-20,Alder Printing,INV-88417,8420.10",
                "South,2025-04-20,Alder Printing,CN-12,-8420.10",
            ],
            False,
        ),
    ],
)
def test_one_bill_paid_by_two_entities(book_from, lines_of, others, found):
    book = book_from(
        "\n".join(["Entity,Date,Vendor,Invoice,Amount", FIRST, *others]), each="Entity"
    )
    hits = paid_by_two_entities.run(book).hits
    assert [lines_of(book, hit) for hit in hits] == ([[3, 2]] if found else [])
