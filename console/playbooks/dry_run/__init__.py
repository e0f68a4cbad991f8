"""Dry run: chat with a playbook without side effects.

The tester acts as the customer, the approver and the back end.
"""
