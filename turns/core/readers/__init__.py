"""Readers propose what a customer's message means. `turns.core.grounding` checks what they propose."""
