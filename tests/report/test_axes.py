from datetime import date

from hypothesis import example, given
from hypothesis import strategies as st

from crossfoot.report.page import axes

amounts = st.lists(st.integers(-(10**15), 10**15).map(lambda cents: cents / 100), min_size=1)


@given(amounts)
@example([0.0])
def test_every_amount_lies_on_its_axis(values):
    for axis in (axes.linear(values), axes.logarithmic(values)):
        assert all(0 <= axis.at(value) <= 100 for value in values)
        assert len(axis.ticks) <= 11


@given(st.lists(st.dates().map(date.toordinal), min_size=1))
@example([1])
@example([date.max.toordinal()])
def test_every_date_and_tick_lies_on_the_calendar(days):
    axis = axes.calendar(days)
    assert all(0 <= axis.at(day) <= 100 for day in [*days, *dict(axis.ticks)])
    assert 1 <= len(axis.ticks) <= 7
