"""The pure core: no Django, clock, randomness, network or mutable globals."""
