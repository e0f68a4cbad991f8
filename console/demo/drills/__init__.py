"""Drills: scripted conversations with an injected fault, for testing diagnosis."""
