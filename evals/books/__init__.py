"""Generated books, and schemes planted in any book."""

from .scheme import Scheme

__all__ = ["Scheme"]
