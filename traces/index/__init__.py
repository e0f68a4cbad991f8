"""Keeps one searchable row for each turn, in the transaction that records its trace."""
