"""The pure decision engine: takes state, events, playbook and time, and returns events and one action."""
