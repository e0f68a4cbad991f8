"""Regression cases: recorded turns as files that can be run again."""
