from contextlib import contextmanager
from unittest.mock import patch

from console.site.rate_limits import rates


@contextmanager
def stopped_clock():
    """The limits' clock, ten seconds into a minute. Add to its one item to move it."""
    now = [1_800_000_010.0]
    with patch.object(rates, "time", lambda: now[0]):
        yield now
    rates._local_quota.cache_clear()
