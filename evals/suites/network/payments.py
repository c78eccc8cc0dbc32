"""Card payments in the layout of IEEE-CIS, split by time into labelled and scored rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from ....ledger import Book, read_frame
from ....tools.profiles.columns import Flags, Integers
from ...harness import EvalError

DAY = 86_400
FIRST_SCORED_DAY, LAST_DAY = 25, 34


@dataclass(frozen=True)
class Split:
    book: Book  # in which the scored rows have no label
    scored: Integers  # their row ids
    fraud: Flags  # their outcomes, which only the scorer may see


def split_by_time(frame: Any) -> Split:
    """Days 0-24 are labelled and 25-34 scored. Of a shorter file, the last quarter is scored."""
    day = frame["TransactionDT"] / DAY - 1
    frame, day = frame[day < LAST_DAY + 1].reset_index(drop=True), day[day < LAST_DAY + 1]
    start = FIRST_SCORED_DAY if day.max() > FIRST_SCORED_DAY + 1 else day.quantile(0.75)
    hidden, fraud = (day >= start).to_numpy(), (frame["isFraud"] == 1).to_numpy()
    if any(len(set(fraud[part])) < 2 for part in (hidden, ~hidden)):
        raise EvalError("both the labelled and the scored days need frauds and honest rows")
    book = read_frame(frame.assign(isFraud=frame["isFraud"].astype("Int8").mask(hidden)))
    rows = book.arrays("SELECT row_id, line FROM lines WHERE label IS NULL ORDER BY row_id")
    return Split(book, rows["row_id"], fraud[rows["line"] - 1])


def ieee_cis(data: Path) -> Any:
    """From Kaggle's `train_transaction.csv` and `train_identity.csv`, or one joined table."""
    found = [*data.glob("train_transaction.csv"), *sorted(data.glob("*.parquet"))]
    path = found[0] if found else data
    if not path.is_file():
        raise EvalError(f"{data} holds no train_transaction.csv and no Parquet file")
    identity = path.with_name("train_identity.csv")
    with duckdb.connect() as connection:
        try:
            read = connection.read_parquet if path.suffix == ".parquet" else connection.read_csv
            table = read(str(path)).filter(f"TransactionDT < {(LAST_DAY + 2) * DAY}")
            if path.name == "train_transaction.csv" and identity.exists():
                identities = connection.read_csv(str(identity), sample_size=-1).set_alias("ids")
                table = table.set_alias("payments").join(identities, "TransactionID", how="left")
            return table.filter("isFraud IS NOT NULL").order("TransactionID").df()
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise EvalError(f"{path} is not the IEEE-CIS training table: {cause}") from None


def generated(rows: int) -> Any:
    """Customers share card prefixes. Some cards are stolen, and used from a few shared devices."""
    import pandas as pd

    random, people = np.random.default_rng(0), rows // 6
    who = random.integers(people, size=rows)
    seconds = np.sort(random.integers(DAY, (LAST_DAY + 2) * DAY, rows))
    stolen_at = np.where(random.random(people) < 0.08, random.uniform(-20, 35, people), np.inf)
    fraud = (seconds / DAY > stolen_at[who]) & (random.random(rows) < 0.9)
    by_ring = fraud & (random.random(rows) < 0.4)
    device = np.where(by_ring, people + who % max(3, rows // 400), who // 3)
    domains = np.array(["gmail.com"] * 40 + [f"mail{number}.example" for number in range(40)])
    return pd.DataFrame(
        {
            "TransactionID": np.arange(rows) + 1_000_000,
            "isFraud": fraud.astype(int),
            "TransactionDT": seconds,
            "TransactionAmt": random.lognormal(4 + 0.4 * fraud, 0.8).round(2),
            "ProductCD": np.where(random.random(rows) < 0.15 + 0.2 * fraud, "C", "W"),
            "card1": random.integers(1000, 1000 + people // 8, people)[who],
            "P_emaildomain": random.choice(domains, people)[who],
            "D1": seconds // DAY + random.integers(400, size=people)[who],
            "DeviceInfo": [f"Phone {number:05}" for number in device],
        }
    )
