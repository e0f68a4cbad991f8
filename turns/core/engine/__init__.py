"""Decides. Takes state, events, playbook and time; returns events and one action."""
