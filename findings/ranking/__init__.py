"""From hits to one ranked list."""
