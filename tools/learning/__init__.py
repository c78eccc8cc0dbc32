"""Learn from the rows whose outcome is known, and score the rest."""
