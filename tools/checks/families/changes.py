"""A payee's bills before and after the day on which its behaviour changed."""

from ..candidates import date_sql


def either_side_sql(changes: str) -> str:
    """For a query that yields `payee`, `since` and `until`, adds the bills on those days as `rows`,
    and how they compare with the payee's earlier ones."""
    return f"""
        WITH changes AS MATERIALIZED ({changes}), sided AS (
            SELECT bills.*, day >= since AS after,
                   bool_or(day < since) OVER (PARTITION BY payee, details) AS known_coding
            FROM changes JOIN bills USING (payee) WHERE day <= until AND refunds < times
        ), sides AS (
            SELECT payee, list(row_id ORDER BY spend DESC, row_id) FILTER (after) AS rows,
                   sum(spend) FILTER (after) AS total, count_if(NOT after) AS earlier,
                   quantile_disc(spend, 0.5) FILTER (after) AS usual_after,
                   quantile_disc(spend, 0.5) FILTER (NOT after) AS usual_before,
                   max(spend) FILTER (NOT after) AS largest_before,
                   {date_sql("max(day) FILTER (NOT after)")} AS last_before,
                   avg((NOT known_coding)::INT) FILTER (after) AS new_coding,
                   avg((times > 1)::INT) FILTER (after) AS set_prices,
                   count(DISTINCT day) FILTER (after) AS days_after,
                   greatest(log10(count_if(after) / 12 + 1e-9), 0) AS trade
            FROM sided GROUP BY payee
        )
        SELECT *, {date_sql("since")} AS began, {date_sql("until")} AS ended
        FROM changes JOIN sides USING (payee) WHERE earlier > 0 AND rows IS NOT NULL"""


CHANGE_FACTORS = {
    "new_coding": (-1, "The later bills are coded differently, as new work would be"),
    "set_prices": (-1, "The later bills are amounts that recur"),
    "trade": (-1.5, "There are so many that the change is likely one of business"),
}
