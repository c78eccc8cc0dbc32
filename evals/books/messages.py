"""Made-up messages in English and Bangla, for the `scams` suite when it has no data."""

from random import Random

# Each message is an opening and a close. Scams and honest notices share some openings.
_SHARED = {
    "en": ("Your bill of {n} is due.", "Your parcel {n} has arrived.", "A refund of {n} is ready."),
    "bn": ("আপনার বিল {n} টাকা।", "আপনার পার্সেল এসেছে।"),
}
_OPENINGS = {
    ("en", True): ("You have won {n}!", "Your card is blocked.", "Final warning from the bank."),
    ("en", False): ("Dinner is at eight.", "I paid {n} for the tickets.", "The bus is late again."),
    ("bn", True): ("আপনি {n} টাকা পুরস্কার জিতেছেন!", "আপনার কার্ড বন্ধ হয়ে যাবে।"),
    ("bn", False): ("আমি {n} টাকা দিয়েছি।", "আজ অফিস ছুটি।"),
}
_CLOSES = {
    ("en", True): (
        "Reply with your PIN today.", "Log in at pay-{n}.example.com at once.",
        "Send the code we texted you.", "Pay a small fee to release it.", "",
    ),
    ("en", False): ("No action is needed.", "See you soon.", "Thanks again.", "Talk tonight.", ""),
    ("bn", True): ("এখনই পিন পাঠান।", "দ্রুত লিংকে ক্লিক করুন।", "গোপন কোড বলুন।"),
    ("bn", False): ("ধন্যবাদ।", "পরে কথা হবে।", "ভালো থাকবেন।"),
}  # fmt: skip


def generate_messages(size: int = 300, seed: int = 0) -> list[tuple[str, bool]]:
    random = Random(seed)
    messages: list[tuple[str, bool]] = []
    for _ in range(size):
        language, scam = random.choice(("en", "en", "bn")), random.random() < 0.5
        opening = random.choice(_OPENINGS[language, scam] + _SHARED[language])
        text = f"{opening} {random.choice(_CLOSES[language, scam])}".strip()
        messages.append((text.format(n=random.randrange(100, 9000)), scam))
    return messages
