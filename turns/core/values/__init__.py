"""Parse and format English and Chinese text and values. Nothing here depends on a playbook or a clock."""
