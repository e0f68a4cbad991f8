"""Finds the layer at which a flagged sentence went wrong."""
