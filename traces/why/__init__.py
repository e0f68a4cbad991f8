"""Why one sentence was allowed, read from what was stored when it was."""
