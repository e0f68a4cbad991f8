"""Replay a recorded agent through the API, and count what Warrant stops and lets pass."""
