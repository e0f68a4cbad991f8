"""Chatwoot, in which Warrant is an inbox's agent bot."""
