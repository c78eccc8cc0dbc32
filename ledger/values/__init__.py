"""Stage 4: cells become dates and money."""
