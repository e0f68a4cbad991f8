"""The why page: why one sentence was allowed, built from what was stored at the time."""
