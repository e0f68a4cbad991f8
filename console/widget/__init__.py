"""The chat that a site puts on its own pages."""
