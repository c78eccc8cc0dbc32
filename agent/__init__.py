"""The audit and chat graphs, the model connection, and verification of what a model says."""
