"""The default reader, which needs no language model: value parsers and classifiers."""

from turns.core.contracts.extraction import Extraction
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rules.pipeline import proposals_in


def read_without_model(context: ReaderContext, seconds: float = 0) -> Extraction:
    return proposals_in(context.scan)
