"""The connection to a chat model: its requests, faults, budget and trace."""
