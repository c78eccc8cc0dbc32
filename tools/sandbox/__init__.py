"""Read-only SQL from a user or a model."""
