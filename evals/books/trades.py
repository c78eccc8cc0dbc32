"""What the sample company buys: for each trade, its account and its goods with their prices."""

SUPPLIERS: dict[str, tuple[str, dict[str, float]]] = {
    "Timber": ("5010 Raw materials", {"Oak board 25 mm": 46, "Birch plywood sheet": 58}),
    "Metals": ("5010 Raw materials", {"Steel tube 3 m": 21, "Aluminium bracket": 7.4}),
    "Fixings": ("5020 Components", {"Wood screws, box": 9.8, "Drawer runner, pair": 12.5}),
    "Coatings": ("5030 Finishes", {"Clear lacquer 5 l": 54, "Wood stain 5 l": 41}),
    "Textiles": ("5020 Components", {"Upholstery fabric, metre": 18, "Seat foam block": 14}),
    "Packaging": ("5040 Packaging", {"Cartons, bundle": 27, "Pallet wrap, roll": 16}),
    "Office Supplies": ("6410 Office supplies", {"Copier paper, box": 24, "Toner cartridge": 68}),
    "Workwear": ("6220 Safety equipment", {"Safety boots": 52, "Dust masks, box": 19}),
}
SERVICES: dict[str, tuple[str, dict[str, float]]] = {
    "Haulage": ("6110 Freight", {"Pallet delivery": 420, "Full load delivery": 1150}),
    "Engineering": ("6210 Repairs", {"Machine service": 780, "Extractor repair": 1300}),
    "Staffing": (
        "6020 Agency labour",
        {"Agency hours, assembly": 2100, "Agency hours, dock": 1500},
    ),
    "Print": ("6510 Marketing", {"Catalogue printing": 1600, "Showroom signs": 540}),
    "Legal": ("6610 Professional fees", {"Contract review": 2400, "Lease advice": 3100}),
}
# Monthly bills: trade, account, description, amount, and how much the amount varies.
CONTRACTS = [
    ("Properties", "6310 Rent", "Workshop rent", 12500, 0.0),
    ("Leasing", "6320 Equipment leases", "Forklift lease", 1184.6, 0.0),
    ("Insurance", "6330 Insurance", "Premium instalment", 2316.45, 0.0),
    ("Software", "6420 Software", "Design software subscription", 890, 0.0),
    ("Cleaning", "6340 Cleaning", "Cleaning contract", 1450, 0.0),
    ("Energy", "6350 Utilities", "Electricity", 3400, 0.12),
    ("Telecom", "6430 Telephone", "Phones and broadband", 610, 0.05),
]
# Card merchants: trade, account, category, description, typical charge.
MERCHANTS = [
    ("Fuel", "6120 Vehicle fuel", "Service stations", "Diesel for van", 70),
    ("Hardware", "6210 Repairs", "Hardware stores", "Small tools", 55),
    ("Hotel", "6520 Travel", "Hotels", "Hotel, customer visit", 160),
    ("Rail", "6520 Travel", "Passenger railways", "Train fare", 85),
    ("Cafe", "6530 Meals", "Restaurants", "Lunch with customer", 38),
]
