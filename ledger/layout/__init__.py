"""Stage 2: a grid becomes tables, with titles, totals and notes set aside."""
