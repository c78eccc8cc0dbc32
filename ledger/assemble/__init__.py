"""Stage 6: the tables become one reconciled `Book`."""
