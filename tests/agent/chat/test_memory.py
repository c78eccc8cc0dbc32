import pytest
from langgraph.checkpoint.base import empty_checkpoint

from crossfoot.agent.chat.memory import open_saver, thread_for

OUTLINE = (
    "The book: 9 rows of payments; `spend` is the amount with refunds negative, 2025-01-10 to "
)


@pytest.mark.parametrize(
    ("last_day", "line", "answer"),
    [("2025-03-28", 5, "See row 3."), ("2025-03-28", 6, "See line 6."), ("2025-04-30", 5, None)],
    ids=["read alike", "rows have moved", "another book"],
)
def test_a_chat_of_the_first_format_goes_on(refunded, last_day, line, answer):
    shown = [
        {"text": f"{OUTLINE}{last_day}.\nColumns", "rows": [], "lines": [], "echo": ""},
        {"text": "row 3: amount=842.10", "rows": [3], "lines": [line], "echo": ""},
    ]
    said = {"role": "assistant", "content": "See row 3."}
    turns = [{"question": "Who?", "messages": [said], "shown": shown}]
    saver = open_saver(None)
    config = {"configurable": {"thread_id": "1-readotherwise-1700000000", "checkpoint_ns": ""}}
    saver.put(config, empty_checkpoint() | {"channel_values": {"turns": turns}}, {}, {})
    thread = thread_for(refunded, saver, resume=True)
    saved = saver.get({"configurable": {"thread_id": thread}})
    if answer is None:
        assert saved is None
        return
    [turn] = saved["channel_values"]["turns"]
    assert turn["messages"][0]["content"] == answer
    assert turn["shown"][1]["rows"] == ([3] if line == 5 else [])
    assert thread_for(refunded, saver, resume=True) == thread != thread_for(refunded, saver, False)
