"""The auditor's own tests, written as SQL in a rules file."""
