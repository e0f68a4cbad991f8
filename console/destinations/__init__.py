"""Admin pages for the destinations of events and notices, and the delivery log."""
