"""Stage 3: each column gets its role."""
