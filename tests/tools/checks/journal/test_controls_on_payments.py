from datetime import date, timedelta

from crossfoot.tools import find_tool


def test_who_keyed_a_payment_and_when(book_from, lines_of):
    days = [date(2024, 1, 1) + timedelta(days=count) for count in range(120)]
    usual = [
        f"{day},Alder,{200 + number}.10,ann,bo,{day} 10:15"
        for number, day in enumerate(days)
        if day.weekday() < 5
    ]
    odd = {
        "self_approval": "2024-02-05,Birch,910.00,ann,Ann,2024-02-05 10:00",
        "odd_hours": "2024-02-06,Birch,920.00,ann,bo,2024-02-06 02:10",
        "backdating": "2024-02-07,Birch,930.00,ann,bo,2024-04-22 10:00",
    }
    header = "Date,Vendor,Amount,Entered By,Approved By,Entered At"
    book = book_from("\n".join([header, *odd.values(), *usual]))
    assert book.kind == "payments"
    for line, check in enumerate(odd, start=2):
        [hit] = find_tool(check).run(book).hits
        assert lines_of(book, hit) == [line]
        assert hit.reasons[0].startswith("The payment of 2024-02-0")
