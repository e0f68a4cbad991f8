"""Events to programs, as Standard Webhooks."""
