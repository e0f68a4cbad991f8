"""Readers propose what a customer's message means. `turns.grounding` checks what they propose."""
