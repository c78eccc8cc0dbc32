"""Made-up names for businesses."""

from random import Random

_STARTS = """Alder Amber Ash Bay Birch Bracken Bright Cedar Clear Copper Crest Elm Fair Fern Flint
Glen Granite Harbour Hazel High Iron Juniper Lake Larch Linden Maple Marsh Mill Moor North Oak
Pine Quarry Red River Rowan Silver Slate South Spring Stone Summit Thorn Vale West Willow"""
_ENDS = "bank bridge brook croft dale field ford gate haven hill line mere point ridge side way"


def business_name(random: Random, trade: str, words: int = 1) -> str:
    places = (random.choice(_STARTS.split()) + random.choice(_ENDS.split()) for _ in range(words))
    return " ".join(
        [*places, trade, random.choice(["Ltd", "Ltd", "Inc", "LLC", "& Co", ""])]
    ).strip()


def bank_account(random: Random) -> str:
    return f"{random.randrange(10**5, 10**6)}-{random.randrange(10**7, 10**8)}"


def address(random: Random) -> str:
    street, town = (random.choice(_STARTS.split()) for _ in range(2))
    kind, end = random.choice(["Road", "Street", "Way", "Lane"]), random.choice(_ENDS.split())
    return f"{random.randint(1, 980)} {street} {kind}, {town}{end}"
