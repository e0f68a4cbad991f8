"""The engine's rules for a conversation that an outside agent drives. A call runs as an ordinary request."""
