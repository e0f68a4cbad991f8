"""Classifiers: one fitted on each playbook's examples, and two that are fitted once and shipped."""
