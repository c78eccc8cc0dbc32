"""The tools that work on any table answer, or say why not, whatever its columns hold."""

import numpy as np
import pandas as pd
import pytest

from crossfoot.findings import Criteria
from crossfoot.ledger import read_frame
from crossfoot.tools import ToolError, find_tool


def ragged_table(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([12, 25, 60, 200]))

    def some(values):
        return random.choice(values[: random.choice([1, 2, 5, len(values)])], rows)

    columns = {
        "date": some([f"2024-03-{day:02}" for day in range(1, 29)]),
        "step": some(range(50)),
        "amount": some([0, -5.5, 1e9, *random.lognormal(4, 2, 50).round(2)]),
        "currency": some(["USD", "JPY"]),
        "vendor": some(["REDACTED", *(f"Firm {letter}" for letter in "ABCDEFGH")]),
        "card_id": some([f"C{number}" for number in range(40)]),
        "device": some(["Windows", *(f"D'{number}" for number in range(40))]),
        'odd "name" $x': some([0, 1e25, -3, *range(60)]),
        "mixed": some([1.5, *range(40), "n/a"]),
        "place": some(["north", "south", "東"]),
    }
    frame = pd.DataFrame({n: v for n, v in columns.items() if random.random() < 0.6} | {"x": 1})
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0, 0.2, 0.9], frame.shape[1]))
    return frame.assign(
        is_fraud=random.choice(["1", "0", "0", ""], rows), y=random.normal(size=rows)
    )


CALLS = {
    "outliers": ("outliers", {}),
    "knn": ("knn", {}),
    "risk": ("risk", {}),
    "clusters": ("clusters", {}),
    "row": ("neighbourhood", {"row": 3, "hops": 2}),
    "party": ("neighbourhood", {"party": "c"}),
}
UNLINKED = dict.fromkeys(["clusters", "row", "party"], "needs a column that links rows")
TOO_FEW = dict.fromkeys(["outliers", "knn"], "needs at least 20 rows")
REFUSALS = {  # by seed; every other call must be answered
    2: UNLINKED,
    4: UNLINKED,
    6: {"risk": "needs 5 rows known to be fraud"},
    11: TOO_FEW | {"risk": "needs 5 rows known to be fraud", "party": "matches 'c'"},
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_ragged_table_gets_sound_answers(seed):
    with read_frame(ragged_table(seed)) as book:
        for call, (name, arguments) in CALLS.items():
            tool = find_tool(name)
            if refusal := REFUSALS.get(seed, {}).get(call):
                with pytest.raises(ToolError, match=refusal):
                    tool.run(book, None, arguments)
                continue
            result = tool.run(book, None, arguments)
            assert result.notes or result.table
            for hit in result.hits[:3]:
                assert hit.reasons
                assert " nan" not in " ".join(hit.reasons)
                if tool.picture:
                    tool.picture(book, hit.rows, Criteria())
