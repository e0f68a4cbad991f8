"""The database: what was accepted, what was committed, and what is still to do."""
