"""Read a trial balance, and roll it forward through the journal."""
