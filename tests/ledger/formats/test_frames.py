import io
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pandas as pd
import pytest

from crossfoot.ledger import ReadError, read, read_frame

VALUES = "SELECT date, vendor, account, amount FROM lines"
BASE = {
    "Date": ["2024-03-14", "2024-03-15"],
    "Vendor": ["Oak", "Elm"],
    "Account": ["6100", "6200"],
    "Amount": [10.5, 2.25],
}


@pytest.mark.parametrize(
    "columns",
    [
        {"Date": [20240314, 20240315]},
        {"Date": [20240314.0, None]},
        {"Date": pd.array([20240314, None], dtype="Int64")},
        {"Date": [date(2024, 3, 14), "15/03/2024"]},
        {"Date": pd.period_range("2024-03-14", periods=2)},
        {"Account": [6100, "6200-A"]},
        {"Account": pd.Categorical([6100, 6200])},
        {"Amount": [10.5, "1,200.00"]},
        {"Amount": [Decimal("10.5"), Decimal("1200.25")]},
        {"Vendor": [None, "Elm"]},
    ],
    ids=str,
)
def test_a_frame_reads_as_its_file_would(tmp_path, columns):
    frame = pd.DataFrame(BASE | columns)
    frame.to_csv(tmp_path / "book.csv", index=False)
    with read_frame(frame) as book, read([tmp_path / "book.csv"]) as saved:
        assert book.query(VALUES) == saved.query(VALUES)
        assert book.value("SELECT min(date) FROM lines") == date(2024, 3, 14)


def test_a_late_cell_of_another_type_is_read():
    frame = pd.DataFrame({"Date": "2024-03-14", "Amount": 1.5, "Account": [6100] * 5000 + ["A-1"]})
    with read_frame(frame) as book:
        assert book.query("SELECT DISTINCT account FROM lines ORDER BY 1") == [("6100",), ("A-1",)]


def test_times_in_several_zones_keep_their_days():
    times = [datetime(2024, 3, 14, 0, 30, tzinfo=timezone(timedelta(hours=h))) for h in (13, -8)]
    with read_frame(pd.DataFrame(BASE | {"Date": times})) as book:
        assert book.query("SELECT DISTINCT date FROM lines") == [(date(2024, 3, 14),)]


def test_a_header_among_the_rows_is_found():
    text = "Spending,,\nDate,Vendor,Amount\n2024-03-14,Oak,1.50\n2024-03-15,Elm,2.50"
    with read_frame(pd.read_csv(io.StringIO(text))) as book:
        assert book.query("SELECT line, vendor, amount FROM lines")[0] == (2, "Oak", Decimal("1.5"))


def test_a_list_of_frames_is_one_book_and_none_is_changed():
    frames = [pd.DataFrame(BASE), pd.DataFrame(BASE | {"Date": [20240414, 20240415]})]
    with read_frame(frames) as book:
        assert [(s.file, s.rows) for s in book.sources] == [("dataframe 1", 2), ("dataframe 2", 2)]
    assert frames[0].equals(pd.DataFrame(BASE))


@pytest.mark.parametrize("empty", [[], pd.DataFrame()], ids=["list", "frame"])
def test_nothing_is_refused(empty):
    with pytest.raises(ReadError, match="empty"):
        read_frame(empty)
