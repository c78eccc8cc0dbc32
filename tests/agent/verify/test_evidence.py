from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.agent.verify.citations import cite_lines
from crossfoot.agent.verify.evidence import Evidence
from crossfoot.ledger import read

SHOWN = """row 41: 2025-03-06 02:15 | "Alder" | -4120.40 | "INV-00871" | "SAVILE ROW 17"
row 88: 2025-04-20 | 1250000.00 | 57 payments, F-3fa9c1d20b7e"""


def unsupported(text):
    evidence = Evidence()
    evidence.add(SHOWN, rows=[41, 88], lines=[43])
    return [text[figure.start : figure.end] for figure in evidence.unsupported(text)]


@pytest.mark.parametrize(
    "text",
    [
        "£4,120.40, GBP 4120.4, 4,120.40 USD, -4120.40 and about $4,120",
        "1,250,000, or $1.25 million, or 1.3m, or 4.1k",
        "6 March 2025, March 6th, the 6th of March, 06/03/2025, 3/6/25, 2025-03, Apr 2025, in 2025",
        "the shop at SAVILE ROW 17",
        "rows 41 and 88, Row #41, row_id=88, line 43, rows 41, 88",
        "rows 41 and 88, 14 days apart; 57 payments, 3 of them at 2:15",
        "invoice INV-00871 in F-3fa9c1; it may 2 or 3 times recur; a W-9; a balance of 0.00",
    ],
)
def test_a_shown_figure_may_be_written_in_any_usual_way(text):
    assert unsupported(text) == []


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("It was 4,120.41, or 41,204.00.", ["4,120.41", "41,204.00"]),
        ("A fee of $5, then £57 and 88.00", ["$5", "£57", "88.00"]),
        ("A refund of 50, or $2,025", ["50", "$2,025"]),
        ("Nearly $1 million, or 4k", ["$1 million", "4k"]),
        ("On 2025-03-20, 6 April and March 6, 2024", ["2025-03-20", "6 April", "March 6, 2024"]),
        ("In May 2025, on 07/03/2025 at 03:15", ["May 2025", "07/03/2025", "03:15"]),
        ("Rows 41, 5 and 88, row 57 and line 41", ["5", "57", "41"]),
        ("Nine thousand pounds, up 59%", ["Nine thousand", "59"]),
        ("See F-aaaaaa and ৳৫০০", ["F-aaaaaa", "৳৫০০"]),
    ],
)
def test_any_other_figure_is_found_with_its_place(text, spans):
    assert unsupported(text) == spans


@given(
    st.decimals(min_value="0.01", max_value=10**12, places=2),
    st.dates(date(1990, 1, 1), date(2080, 1, 1)),
)
def test_an_amount_and_a_date_support_themselves_and_not_their_neighbours(amount, day):
    evidence = Evidence()
    evidence.add(f"{day} | {amount}")
    assert not evidence.unsupported(f"${amount:,} on {day.day} {day:%B %Y}")
    assert (
        len(evidence.unsupported(f"${amount + 1:,} on {day.fromordinal(day.toordinal() + 1)}")) == 2
    )


@given(
    st.lists(
        st.sampled_from([*"0123456789,.-/: $", "row ", "rows ", "May ", "k", "ſep ", "9" * 5000])
    )
)
def test_no_text_breaks_the_verifier(pieces):
    text = "".join(pieces)
    assert all(span in text for span in unsupported(text))


def test_rows_are_cited_by_the_line_that_the_user_sees(refunded):
    text = "Rows 2, 3 and 7 repeat row_id 0, not row 99, on 2025-03-03."
    assert (
        cite_lines(refunded, text) == "Lines 4, 5 and 9 repeat line 2, not row 99, on 2025-03-03."
    )


def test_a_line_is_given_its_file_when_there_are_several(file_from):
    header = "date,vendor,amount\n"
    march = file_from(header + "2025-03-13,Alder,1.50\n2025-03-14,Birch,2.50", "march.csv")
    april = file_from(header + "2025-04-15,Cedar,3.50", "april.csv")
    with read([march, april]) as book:
        assert cite_lines(book, "rows 0 and 1") == "lines 2 and 3 of march.csv"
        assert cite_lines(book, "rows 1, 2") == "lines 3 of march.csv, 2 of april.csv"
