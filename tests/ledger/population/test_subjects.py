import pytest

from crossfoot.ledger import ReadOptions, read


def table(header, name, rows=6):
    lines = (
        f"2024-03-{13 + n},{name} {'ABCDEFGHIJKL'[n]},{len(name) * 31 + n}.50" for n in range(rows)
    )
    return "\n".join([header, *lines])


@pytest.fixture
def beside_payments(file_from, tmp_path):
    def source_of(text, name, **options):
        file_from(table("Date,Vendor,Amount", "Alder"), "a.csv")
        file_from(text, name)
        with read([tmp_path], ReadOptions(**options)) as book:
            assert book.sources[0].rows == 6
            return book.sources[1]

    return source_of


@pytest.mark.parametrize(
    ("header", "name", "what"),
    [
        ("Date,Customer,Amount", "b.csv", "sales"),
        ("Date,Employee,Hours", "b.csv", "quantities"),
        ("Date,Name,Amount", "sales 2024.csv", "sales"),
        ("Date,Name,Amount", "payroll.csv", "payroll"),
        ("Date,Department,Budget", "b.csv", "budget"),
    ],
)
def test_a_file_about_something_else_is_set_aside_however_large(
    beside_payments, header, name, what
):
    source = beside_payments(table(header, "Quayside", rows=12), name)
    assert (source.rows, what in source.excluded) == (0, True)
    assert "--as lines=" in source.warnings[-1]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (table("Posted,Description,Value", "Quayside"), "b.csv"),
        (table("Transaction date,Merchant,Billing amount", "Quayside"), "sales team cards.csv"),
        (table("Date,Vendor,Amount", "Alder").replace("-03-", "-04-"), "sales.csv"),
    ],
    ids=["second bank", "cards", "a department"],
)
def test_more_spending_in_any_layout_is_part_of_the_book(beside_payments, text, name):
    assert beside_payments(text, name).rows == 6


def test_the_user_has_the_last_word(beside_payments):
    sales = table("Date,Customer,Amount", "Quayside")
    assert beside_payments(sales, "b.csv", tables={"lines": ["b.csv"]}).rows == 6
