from crossfoot.evals.books import Scheme
from crossfoot.evals.books.company import write_company
from crossfoot.evals.books.planter import FURTHER_SCHEMES, SCHEMES, plant_in_payments
from crossfoot.ledger import read


def test_the_company_is_seeded_and_holds_every_scheme(tmp_path):
    schemes = write_company(tmp_path / "a.csv", seed=1)
    assert write_company(tmp_path / "b.csv", seed=1) == schemes
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert {scheme.name for scheme in schemes} == set(SCHEMES)


def test_planting_changes_only_the_lines_it_names(tmp_path):
    write_company(tmp_path / "clean.csv", size=800, each=0)
    query = (
        "SELECT line, (date, vendor, invoice, account, bank_account, amount) AS content FROM lines"
    )
    with read([tmp_path / "clean.csv"]) as book:
        before = {row.content for row in book.query(query)}
        planted = plant_in_payments(book, tmp_path / "planted.csv", seed=0, each=1)
    with read([tmp_path / "planted.csv"], planted.options) as book:
        changed = {row.line for row in book.query(query) if row.content not in before}
        middle = book.size // 2
    named = {line for scheme in planted.schemes for line in scheme.lines}
    assert changed <= named
    assert len(named - changed) <= 1  # a copy made on the same day is like its original
    assert min(named) < middle < max(named)


def test_only_a_cases_first_ten_rows_count():
    assert Scheme("x", "y", (11,)).place_in([list(range(1, 12)), [3, 11]]) == 2


def test_a_year_of_payments_has_room_for_every_further_scheme(tmp_path):
    write_company(tmp_path / "clean.csv", size=2000, each=0)
    with read([tmp_path / "clean.csv"]) as book:
        planted = plant_in_payments(book, tmp_path / "planted.csv", 0, 1, FURTHER_SCHEMES)
    assert {scheme.name for scheme in planted.schemes} == set(FURTHER_SCHEMES)
