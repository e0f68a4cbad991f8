"""How messages reach customers. Committed is not delivered."""
