"""Match a customer's words to the options of a menu. `chooser` is the entry point."""
