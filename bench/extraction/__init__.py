"""Precision and recall of the values that understanding accepts, on dialogues that others wrote."""
