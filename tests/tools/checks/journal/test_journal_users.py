def test_user_outside_their_usual_accounts(journal):
    journal.trade(entered_by="ann")
    journal.trade("Receivables", "Sales", entered_by="bo")
    odd = journal.post("2024-05-06", 700, "Receivables", "Sales", entered_by="ann")
    assert journal.found("user_accounts") == [[odd]]


def test_clerk_at_night_is_odd_and_the_batch_is_not(journal):
    journal.trade(at="10:15", entered_by="ann")
    journal.trade("Bank", "Sales", at="02:00", weekends=True, entered_by="nightjob")
    night = journal.post("2024-05-06", 700, entered_at="2024-05-06 02:10", entered_by="ann")
    sunday = journal.post("2024-06-09", 700, entered_at="2024-06-09 10:10", entered_by="ann")
    assert sorted(journal.found("odd_hours")) == [[night], [sunday]]


def test_sunday_is_odd_only_where_the_business_is_shut(journal):
    journal.trade()
    sunday = journal.post("2024-06-09", 700)
    journal.post("2024-06-30", 350, "Depreciation", "Plant")
    assert journal.found("odd_hours") == [[sunday]]
    journal.trade("Bank", "Sales", weekends=True)
    assert journal.found("odd_hours") == []


def test_self_approval_by_a_person_but_not_by_the_batch(journal):
    journal.trade(entered_by="ann", approved_by="bo")
    journal.trade("Bank", "Sales", entered_by="BATCH", approved_by="BATCH")
    own = journal.post("2024-05-06", 700, entered_by="ann", approved_by="ANN")
    unapproved = journal.post("2024-05-07", 700, entered_by="ann")
    assert journal.found("self_approval") == [[own], [unapproved]]


def test_self_approval_throughout_is_one_note(journal):
    journal.monthly(90, "Fees", entered_by="ann", approved_by="ann")
    result = journal.run("self_approval")
    assert result.hits == []
    assert result.notes == ["12 of 12 entries were approved by the user who made them."]
