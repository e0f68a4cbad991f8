"""Plays retail tasks against the example playbook with a scripted customer."""
