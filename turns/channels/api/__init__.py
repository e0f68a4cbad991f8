"""The HTTP API for conversations, and what the other apps' APIs share with it."""
