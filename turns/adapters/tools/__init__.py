"""Calls a playbook's tools over HTTP, and says exactly what is known of each call."""

from turns.adapters.tools.client import HttpTools

__all__ = ["HttpTools"]
