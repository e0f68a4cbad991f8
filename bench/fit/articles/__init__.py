"""Fit the weights of the search of help articles."""
