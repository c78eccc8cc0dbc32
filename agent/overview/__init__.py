"""The model's view of the whole book: its profile, the plan and the summary."""
