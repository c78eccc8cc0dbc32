import datetime
import random

import pandas as pd
import pytest

from crossfoot.evals.harness import EvalError, Record, Setup
from crossfoot.evals.suites import real
from crossfoot.evals.suites.real.labels import labelled_books


@pytest.fixture
def data(tmp_path):
    """A year of small purchases with a huge disputed one and a bet, and a reviewed finding."""
    draw = random.Random(0)
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(n) for n in range(200)]
    rows = [
        (day, f"Shop {'ABCDE'[n % 5]}", draw.randint(900, 9000) / 100) for n, day in enumerate(days)
    ]
    frame = pd.DataFrame(
        [*rows, (days[3], "Shop A", 250_000.0), (days[9], "Lucky Casino", 12.0)],
        columns=["Date", "Vendor", "Amount"],
    )
    frame["Merchant Category"] = ["Hardware"] * 201 + ["Betting"]
    for folder in ("labelled/cards", "labelled/reviewed", "books/payments/town"):
        (tmp_path / folder).mkdir(parents=True)
    frame.to_parquet(tmp_path / "labelled/cards/2020.parquet")
    frame.to_csv(tmp_path / "books/payments/town/may.csv", index=False)
    (tmp_path / "labelled/cards/outcomes.csv").write_text(
        "year,row,outcome,incident\n2020,201,disputed,a\n2020,5,disputed,a\n2020,9,personal,b\n"
    )
    (tmp_path / "labelled/reviewed/findings.csv").write_text(
        "book,label,rows\ntown,A,may.csv:202 | may.csv:3\n"
    )
    return tmp_path / "labelled"


def test_labels_are_grouped_into_matters_of_their_books(data):
    year, town = labelled_books(data)
    assert [(m.label, m.places) for m in year.matters] == [
        ("disputed", ["2020.parquet:201", "2020.parquet:5"]),
        ("personal", ["2020.parquet:9"]),
    ]
    assert [file.name for file in town.files] == ["may.csv"]
    assert town.matters[0].places == ["may.csv:202", "may.csv:3"]


@pytest.mark.parametrize("name", ["crossfoot", "largest"])
def test_an_arm_names_rows_as_the_labels_do(data, name):
    suite = real.build(Setup(data, data))
    [arm] = [arm for arm in suite.arms if arm.name == name]
    year = next(iter(suite.cases))
    assert arm.answer(year.given).value[0][0] == "2020.parquet:201"
    assert "disputed" not in repr(year.given)


def test_out_of_fold_uses_the_weights_fitted_without_the_book(data, tmp_path):
    suite = real.build(Setup(data, data, fit=tmp_path))
    [arm] = [arm for arm in suite.arms if arm.name == "out_of_fold"]
    year = next(iter(suite.cases))
    with pytest.raises(EvalError, match=r"without-2020\.toml is missing"):
        arm.answer(year.given)
    (tmp_path / "without-2020.toml").write_text("[watchlist]\nbase = 50\n")
    assert arm.answer(year.given).value[0] == ["2020.parquet:202"]


def test_a_matter_counts_once_at_its_first_case():
    def record(group, truth):
        cases = [["f:1"], *[["f:0"]] * 29, ["f:2", "f:3"]]
        matters = [{"label": label, "places": places} for label, places in truth]
        return Record(run="", arm="crossfoot", case=group, group=group, truth=matters,
                      value=cases, error="", seconds=0, tokens=0)  # fmt: skip

    incidents = [("disputed", ["f:1", "f:2"]), ("disputed", ["f:3"]), ("personal", ["f:9"])]
    reviewed = [("C", ["f:1"]), ("D", ["f:2"]), ("A", ["f:3"]), ("B", ["f:9"])]
    scores = real.score([record("outcomes", incidents), record("reviewed", reviewed)])
    assert {name: e.value for name, e in scores.metrics["crossfoot"].items()} == {
        "incidents_in_100": 2 / 3,
        "incidents_in_50": 2 / 3,
        "incidents_in_25": 1 / 3,
        "innocent_out_of_25": 0.5,
        "good_in_50": 0.5,
        "best_in_50": 1,
    }


def test_missing_labels_or_books_are_named(data):
    with pytest.raises(EvalError, match="needs --data"):
        real.build(Setup(data))
    with pytest.raises(EvalError, match="holds no outcomes"):
        labelled_books(data.parent / "books")
    (data / "cards/2020.parquet").unlink()
    with pytest.raises(EvalError, match=r"2020\.parquet"):
        labelled_books(data)
