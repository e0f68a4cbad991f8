"""Render a reply from its parts and their facts only."""
