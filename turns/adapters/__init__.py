"""Clients for outside systems: the language model and a playbook's tools."""
