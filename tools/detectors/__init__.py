"""How strange each row of a table is, and why."""
