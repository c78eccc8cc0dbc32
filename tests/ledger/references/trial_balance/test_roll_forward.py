import pytest

ENTRIES = [
    ("2024-01-02", "1200 Bank", "3000 Share capital", 5000),
    ("2024-03-15", "1200 Bank", "4000 Sales", 1000),
    ("2024-12-20", "7100 Rent", "1200 Bank", 400),
    ("2025-02-14", "1200 Bank", "4000 Sales", 700),
    ("2025-06-16", "7100 Rent", "2100 Creditors", 300),
    ("2025-12-18", "2100 Creditors", "1200 Bank", 250),
]
CLOSE = [
    ("2025-12-31", "4000 Sales", "3200 Retained earnings", 700),
    ("2025-12-31", "3200 Retained earnings", "7100 Rent", 300),
]
END_OF_2024 = """Account,Name,Debit,Credit
    1200,Bank,5600,
    3000,Share capital,,5000
    4000,Sales,,1000
    7100,Rent,400,
    Total,,6000,6000"""
END_OF_2025 = """Account,Name,Debit,Credit
    1200,Bank,6050,
    2100,Creditors,,50
    3000,Share capital,,5000
    3200,Retained earnings,,600
    4000,Sales,,700
    7100,Rent,300,"""
BOTH_ENDS = """Account,Name,Opening balance,Closing balance
    1200,Bank,5600,6050
    2100,Creditors,0,{}50
    3000,Share capital,{}5000,{}5000
    3200,Retained earnings,{}600,{}600
    4000,Sales,0,{}700
    7100,Rent,0,300"""
BY_YEAR = """Trial Balance,,,,
    ,December 2024,,December 2025,
    ,Debit,Credit,Debit,Credit
    Bank,5600,,6050,
    Creditors,,,,50
    Share capital,,5000,,5000
    Retained earnings,,,,600
    Sales,,1000,,700
    Rent,400,,300,"""
AFTER_CLOSE = "Account,Balance\n1200,6050\n2100,-50\n3000,-5000\n3200,-1000"
CLOSED = """Account,Name,B/fwd,C/fwd
    1200,Bank,5600,6050
    2100,Creditors,0,-50
    3000,Share capital,-5000,-5000
    3200,Retained earnings,-600,-1000
    4000,Sales,0,0
    7100,Rent,0,0"""
CASES = {
    "first year": (ENTRIES[:3], {"tb": END_OF_2024}),
    "two years, closed between": (ENTRIES, {"tb": END_OF_2025}),
    "a file a year": (ENTRIES[3:], {"tb_2024": END_OF_2024, "tb_2025": END_OF_2025}),
    "opening and closing files": (ENTRIES[3:], {"opening_tb": END_OF_2024, "tb": END_OF_2025}),
    "undated files": (ENTRIES[3:], {"a": END_OF_2024, "b": END_OF_2025}),
    "undated files, the later first": (ENTRIES[3:], {"a": END_OF_2025, "b": END_OF_2024}),
    "opening column": (ENTRIES[3:], {"tb": BOTH_ENDS.replace("{}", "-")}),
    "no signs": (ENTRIES[3:], {"tb": BOTH_ENDS.replace("{}", "")}),
    "a column a year": (ENTRIES, {"tb": BY_YEAR}),
    "drawn before the closing entries": (ENTRIES[3:] + CLOSE, {"tb": BOTH_ENDS.replace("{}", "-")}),
    "closed, with an opening column": (ENTRIES[3:], {"tb": CLOSED}),
    "drawn after the close": (ENTRIES[3:], {"tb_2024": END_OF_2024, "tb_2025": AFTER_CLOSE}),
}


def journal(entries):
    rows = (
        f"{n},{day},{debit},{amount}.00,\n{n},{day},{credit},,{amount}.00"
        for n, (day, debit, credit, amount) in enumerate(entries, 1)
    )
    return "\n".join(["Entry,Date,Account,Debit,Credit", *rows])


@pytest.mark.parametrize("case", CASES)
def test_whole_journal_rolls_forward_and_a_short_one_does_not(folder_of, case):
    entries, balances = CASES[case]
    whole = folder_of(journal=journal(entries), **balances)
    assert whole.completeness.differences == ()
    assert [source.reconciled for source in whole.sources] == [True] * (1 + len(balances))

    short = folder_of(journal=journal([entries[0], *entries[2:]]), **balances)
    assert {abs(one.gap) for one in short.completeness.differences} == {entries[1][3]}
    assert not any(source.reconciled for source in short.sources)


def test_with_no_opening_balances_only_income_and_expenses_are_tested(folder_of):
    typed = END_OF_2025.replace("Name,", "Name,Type,").replace("Sales,", "Sales,Income,")
    typed = typed.replace("Rent,", "Rent,Expense,")
    for name in ("Bank", "Creditors", "capital", "earnings"):
        typed = typed.replace(f"{name},", f"{name},,")
    for balances in (typed, END_OF_2025):
        book = folder_of(journal=journal(ENTRIES[3:]), tb=balances)
        assert book.completeness.differences == ()
        assert book.sources[-1].reconciled is None
        short = folder_of(journal=journal([ENTRIES[3], ENTRIES[5]]), tb=balances)
        assert [one.account for one in short.completeness.differences] == ["7100 Rent"]


def test_nil_printed_for_an_idle_month_is_no_difference(folder_of):
    entries = [("2025-01-14", "Bank", "Capital", 500), ("2025-02-14", "Rent", "Bank", 200)]
    balances = """Trial Balance,,,,
        ,Jan 2025,,Feb 2025,
        ,Debit,Credit,Debit,Credit
        Bank,500,,300,
        Capital,,500,0,0
        Rent,,,200,"""
    assert folder_of(journal=journal(entries), tb=balances).sources[-1].reconciled


def test_a_missing_entry_is_not_half_explained_by_closing_the_debtors(folder_of):
    balances = """Account,Name,Opening,Closing
        1100,Debtors,-40,760
        3200,Retained earnings,0,40
        4000,Sales,40,-800"""
    entries = [(day, "1100 Debtors", "4000 Sales", 350) for day in ("2025-01-14", "2025-12-16")]
    differences = folder_of(journal=journal(entries), tb=balances).completeness.differences
    assert {one.account: one.gap for one in differences} == {
        "1100 Debtors": 100,
        "4000 Sales": -100,
    }
