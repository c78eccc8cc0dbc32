"""The one tool loop, and the saved tasks that an audit builds on it."""
