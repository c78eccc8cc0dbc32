import pytest

ENTITIES = ("North Ltd", "South GmbH", "East/West", "Isles")


@pytest.fixture
def group_file(file_from):
    """Each entity pays one bill twice, and lines 2 and 3 pay one bill from two of them."""
    rows = [
        "North Ltd,2025-03-03,Alder Printing,INV-88417,8420.10",
        "South GmbH,2025-03-09,Alder Printing,88417,8420.10",
    ]
    for place, entity in enumerate(ENTITIES):
        rows += [
            f"{entity},2025-04-0{day},Birch Metals,B-77{place}15,63{place}0.45" for day in "14"
        ]
        rows += [
            f"{entity},2025-{1 + n % 6:02}-{1 + n % 27:02},Supplier {'ABCD'[n % 4]},"
            f"{7000 + n * 37 + 9000 * place},{100 + (n * 53 + place) % 211}.{n:02}"
            for n in range(30)
        ]
    return file_from("\n".join(["Company,Date,Name,Invoice,Amount", *rows]), "group.csv")
