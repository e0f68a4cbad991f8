"""The default reader, which needs no model."""

from turns.contracts.extraction import Extraction
from turns.readers.interface import ReaderContext
from turns.readers.rules.pipeline import proposals_in


def read_by_rules(context: ReaderContext, seconds: float = 0) -> Extraction:
    return proposals_in(context.scan)
