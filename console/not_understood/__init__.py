"""Lists the messages that were not understood, and adds one to a playbook's draft as an example."""
