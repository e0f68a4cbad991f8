"""Searching and filtering turns."""
