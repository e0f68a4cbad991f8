"""Parse a message against a playbook. Readers and grounding both build on this, and it decides nothing."""
