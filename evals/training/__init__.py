"""Generated batches with known anomalies, and the training of a model to pick them out."""
