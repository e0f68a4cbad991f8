"""The chat widget that sites embed in their pages."""
