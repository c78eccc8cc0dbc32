import pytest
from langgraph.checkpoint.base import empty_checkpoint

from crossfoot.agent.chat.memory import open_saver, thread_for

OUTLINE = (
    "The book: 9 rows of payments; `spend` is the amount with refunds negative, 2025-01-10 to "
)


@pytest.mark.parametrize(
    ("last_day", "line", "resumes"),
    [("2025-03-28", 5, True), ("2025-03-28", 6, False), ("2025-04-30", 5, False)],
)
def test_a_first_format_chat_goes_on_where_its_rows_still_fit(refunded, last_day, line, resumes):
    shown = [
        {"text": f"{OUTLINE}{last_day}.\nColumns", "rows": [], "lines": [], "echo": ""},
        {"text": "row 3: amount=842.10", "rows": [3], "lines": [line], "echo": ""},
    ]
    turns = [{"question": "Who?", "messages": [], "shown": shown}]
    saver, thread = open_saver(None), "1-readotherwise-1700000000"
    config = {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
    saver.put(config, empty_checkpoint() | {"channel_values": {"turns": turns}}, {}, {})
    assert (thread_for(refunded, saver, resume=True) == thread) == resumes
    assert thread_for(refunded, saver, resume=False) != thread
