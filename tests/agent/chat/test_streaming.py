import pytest

from crossfoot.agent.chat.streaming import Speech
from crossfoot.agent.verify.evidence import Evidence

ANSWER = "Look at row 0 first, then at rows 1, 2 and 3 of it, but rows 1, 77 and 2 are 9.5% more."
SHOWN = (
    "Look at line 2 first, then at lines 3, 4 and 5 of it, "
    "but rows 1, 77 and 2 [unverified] are 9.5% [unverified] more."
)


@pytest.mark.parametrize("size", [1, 2, 3, 5, 8, 200])
def test_an_answer_reads_the_same_however_it_is_streamed(refunded, size):
    evidence, said = Evidence(), []
    evidence.add("", rows=range(4))
    speech = Speech(refunded, evidence, lambda text, _: said.append(text))
    for at in range(0, len(ANSWER), size):
        speech.hear(ANSWER[at : at + size])
    speech.finish()
    assert "".join(said) == SHOWN
