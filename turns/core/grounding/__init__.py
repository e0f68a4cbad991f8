"""Grounding: accept a reader's claim only if it follows from the message. It imports no reader."""
