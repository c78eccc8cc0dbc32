"""PyOD's detectors, each under its own name."""

from ...ledger import Book
from ..contract import Result, tool
from ..detectors.blend import Detector
from ..detectors.scoring import Strangeness
from ..detectors.strangest import Comparison, columns_compared, strangest


@tool()
def ecod(book: Book, options: Comparison) -> Result:
    """List the ten strangest rows by PyOD's ECOD, which looks for extreme values in any column."""
    return _listed(book, options, "ecod")


@tool()
def knn(book: Book, options: Comparison) -> Result:
    """List the ten strangest rows by PyOD's KNN, which looks for rows far from all others."""
    return _listed(book, options, "knn")


@tool()
def iforest(book: Book, options: Comparison) -> Result:
    """List the ten strangest rows by PyOD's IsolationForest, which looks for rows that a few
    random cuts set apart."""
    return _listed(book, options, "iforest")


def _listed(book: Book, options: Comparison, detector: Detector) -> Result:
    columns = options.chosen(book)
    with options.of(book) as part:
        strangeness = Strangeness(part, columns, detector)
        return Result(notes=[columns_compared(strangeness)], table=strangest(part, strangeness))
