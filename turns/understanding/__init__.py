"""From a customer's words to checked signals."""
