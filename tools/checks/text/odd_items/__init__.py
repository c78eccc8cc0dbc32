"""How far a purchase is from the rest, for `items`."""
