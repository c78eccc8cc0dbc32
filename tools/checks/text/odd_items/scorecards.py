"""The two ways in which a purchase stands out, and what is measured for each."""

from .....findings import Scorecard

REPORTED = 4.2  # what scores less by the priors is no candidate
_PCA = {"vendor_pca": (0.5, "Badly rebuilt by PCA of the vendor's descriptions")}

PRIVATE = Scorecard(
    "private_items",
    base=-6.9,
    factors={
        "reads_private": (2, "Near examples of private spending"),
        "leans_private": (0.2, "More like private spending than like this book"),
        "unlike_vendor": (4, "Unlike the vendor's other items"),
        "unlike_account": (1.25, "Unlike the account's other items"),
        "unlike_book": (2, "Unlike the book's other items"),
        "new_words": (3, "In words that are new to the vendor, account and book"),
        "known_vendor": (1, "The vendor has a history to judge by"),
        "several_words": (2, "Described in several words"),  # one matches an example too easily
        "few_wordings": (-0.7, "In a small book, everything is new"),
        **_PCA,
    },
    money=0.25,
)
MISFIT = Scorecard(
    "misfit_items",
    base=3.2,
    factors={
        "vendor_gap": (5, "Further from the vendor's items than they are from each other"),
        "account_gap": (3.5, "Further from the account's items than they are from each other"),
        "familiar": (-0.5, "The book often buys this from others"),
        "careless_book": (-5, "This book's descriptions often stray"),
        **_PCA,
    },
    money=0.25,
)
