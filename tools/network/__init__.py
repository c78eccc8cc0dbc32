"""Rows as a network, linked by the cards, devices, addresses and parties that they share."""
