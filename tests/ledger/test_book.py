import _thread
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

TEXT = "date,vendor,amount\n2024-03-14,Alder,1.00\n2024-03-15,Quay,2.00"


def test_slices_come_and_go_in_threads(book_from):
    book = book_from(TEXT)

    def total(_):
        with book.where("vendor = $name", {"name": "Quay"}) as part:
            assert part.whole is book
            return part.value("SELECT sum(amount) FROM lines")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(total, range(40))) == {2}


def test_ctrl_c_in_a_query_stays_an_interrupt(book_from):
    book = book_from(TEXT)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        book.query("SELECT sum(hash(range)) FROM range(1_000_000_000)")


def test_a_sort_code_is_part_of_the_bank_account(book_from):
    book = book_from("""Date,Vendor,Amount,Sort Code,Bank Account
        2025-03-13,Alder,10.50,58-17-73,66202710
        2025-03-14,Alder,11.50,04-00-04,66202710
        2025-03-15,Birch,12.50,60-16-13,GB29NWBK60161331926819""")
    assert [row.bank_account for row in book.rows([0, 1, 2])] == [
        *["58-17-73 66202710", "04-00-04 66202710", "GB29NWBK60161331926819"]
    ]
