"""Dry run: chat with a playbook without side effects. The pages and the docs call it a trial.

The tester acts as the customer, the approver and the back end.
"""
