from ..candidates import Candidate, on, payment_hits

__all__ = ["Candidate", "on", "payment_hits"]
