"""The report as a page, to read or to review in."""
