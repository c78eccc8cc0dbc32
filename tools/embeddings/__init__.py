"""Text as vectors, in which nearness means likeness."""
