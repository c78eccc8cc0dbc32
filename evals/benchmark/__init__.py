"""Time crossfoot beside the notebook that a user would write instead."""
