"""How often a key or a visitor may call."""
