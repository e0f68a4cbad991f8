from turns.store.committing import Commit
from turns.store.models import Trace


def collect(trace: Trace, change: Commit) -> None:
    """Note the outputs that this trace had judged, so that people can label them."""
