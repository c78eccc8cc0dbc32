"""Sums that a slip of the fingers turns into each other."""


def digits_sql(amount: str) -> str:
    return f"(abs({amount}) * 100)::HUGEINT::TEXT"


def anagram_sql(amount: str) -> str:
    """A key that is equal for sums with the same digits in any order."""
    return f"hash(list_sort(string_split({digits_sql(amount)}, '')))"


def swapped_sql(first: str, second: str) -> str:
    """Whether two sums with the same digits differ by one swap of neighbours."""
    return f"damerau_levenshtein({digits_sql(first)}, {digits_sql(second)}) = 1"
