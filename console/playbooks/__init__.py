"""The pages on which playbooks are read, drafted, tried and activated."""
