"""What the reviewer decided, kept from run to run."""
