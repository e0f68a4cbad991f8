"""Daily counts of what the index holds, so that a figure costs the same however many turns it counts."""
