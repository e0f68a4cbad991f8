"""What a retail story costs in model calls and prompt tokens."""
