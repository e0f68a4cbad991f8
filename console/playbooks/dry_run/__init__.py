"""Talking to a playbook with no side effect. The tester plays the customer, the approver and the back end."""
