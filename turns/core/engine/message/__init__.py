"""The stages that `message_events` takes a customer's message through."""
