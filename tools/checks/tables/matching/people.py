"""Which member of staff a user, an approver or a cardholder is."""

from .....ledger import Book, quote_name
from .payees import HOLDER, plain_lines
from .spelling import code_key, name_parts, pair_key, words_of

ACTS = {"user": "entered", "approver": "approved"}


def staff_records(book: Book) -> str:
    """A row per row of `staff`. Those with one number are one `person`."""
    return book.derive(
        "staff_records",
        f"""SELECT row_id, parts[1] AS first, if(len(parts) > 1, parts[-1], NULL) AS last,
            min(row_id) OVER (PARTITION BY coalesce(lower(staff_id), '#' || row_id)) AS person
        FROM (SELECT *, {name_parts("name")} AS parts FROM main.staff_fields)""",
    )


def named_like_staff(book: Book, parties: str) -> str:
    """Each `party` of a relation whose two names are an employee's, with that `person`."""
    return f"""(SELECT party, person
        FROM (SELECT party, {name_parts("party")} AS parts FROM {parties})
        JOIN {staff_records(book)} ON len(parts) = 2
            AND {pair_key("parts[1]", "parts[2]")} = {pair_key("first", "last")})"""


def acting_columns(book: Book) -> dict[str, str]:
    """The columns of `plain_lines` that may name someone, and what that person did."""
    done = {role: act for role, act in ACTS.items() if book.has(role)}
    return done | {"holder": "charged"} if any(map(HOLDER.search, book.units)) else done


def actors(book: Book) -> str:
    """Each name `written` in those columns, with the one `person` whom it fits best.

    A login or a staff number fits better than a name, and a name than an initial and a surname.
    """
    cells = [f"SELECT {quote_name(name)} FROM {plain_lines(book)}" for name in acting_columns(book)]
    if "vendors" in book.references:
        cells.append("SELECT created_by FROM main.vendors_fields")
    written = " UNION ".join(["SELECT NULL::VARCHAR AS written", *cells])
    bare = r"regexp_replace(written, '^.*\\|@.*$', '', 'g')"
    return book.derive(
        "staff_actors",
        f"""WITH written AS MATERIALIZED (
            SELECT DISTINCT written, unnest([{code_key(bare)}, replace({words_of(bare)}, ' ', ''),
                {pair_key("parts[1]", "parts[-1]")}]) AS key
            FROM (SELECT written, {name_parts(bare)} AS parts FROM ({written}))),
        known AS (
            SELECT person, unnest([0, 0, 0, 1, 1, 2, 2]) AS doubt, unnest([
                {code_key('"user"')}, {code_key("staff_id")},
                {code_key("split_part(email, '@', 1)")},
                {pair_key("first", "last")}, first || last,
                first[1] || last, last || first[1]]) AS key
            FROM {staff_records(book)} JOIN main.staff_fields USING (row_id)
            WHERE EXISTS (FROM written WHERE key IS NOT NULL)),
        fitting AS (
            SELECT written, person FROM written JOIN known USING (key)
            QUALIFY doubt = min(doubt) OVER (PARTITION BY written))
        SELECT written, min(person) AS person FROM fitting
        GROUP BY written HAVING count(DISTINCT person) = 1""",
    )
