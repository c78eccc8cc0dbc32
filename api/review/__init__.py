"""Reviewing an audit in a browser."""
