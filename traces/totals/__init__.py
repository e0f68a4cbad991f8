"""Daily totals of the index, so that the overview's cost does not grow with the number of turns."""
