from ..population.companions import ACCOUNT_LIST, TRIAL_BALANCE

__all__ = ["ACCOUNT_LIST", "TRIAL_BALANCE"]
