"""The model's view of the whole book: the survey, the sweep and the summary."""
