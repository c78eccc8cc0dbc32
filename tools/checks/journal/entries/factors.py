"""Factors that several journal checks measure: a prior in points, and words for the reader."""

RARITY = {"rarity": (1, "Rare in this book")}
MANY_ALIKE = {"many_alike": (-1, "So many of them suggest a routine")}
EVERYDAY = {"everyday": (-1, "An ordinary purchase, sale, payment or transfer")}
RAISES_PROFIT = {"raises_profit": (0.5, "It raises the profit")}
CLOSE = {
    "ends_period": (0.5, "At the period end"),
    "ends_year": (1, "At a year end"),
    "ends_quarter": (0.5, "At a quarter end"),
}
