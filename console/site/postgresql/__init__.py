"""Django's PostgreSQL back end, quick to recover when the server restarts."""
