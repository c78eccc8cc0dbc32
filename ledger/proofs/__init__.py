"""Try the plausible readings of a table on an excerpt, and take the one that adds up."""
