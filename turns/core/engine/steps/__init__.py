"""What each kind of step needs before a request can pass it."""
