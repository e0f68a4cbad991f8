"""The search index: one row per turn, written in the transaction that records its trace."""
