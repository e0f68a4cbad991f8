"""Fit the reader's shipped classifiers."""
