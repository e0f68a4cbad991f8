"""Admin pages for Chatwoot's inboxes, and the private notes that its agents read."""
