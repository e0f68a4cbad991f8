"""Conversations through real processes that keep dying, judged by the shop's own ledger."""
