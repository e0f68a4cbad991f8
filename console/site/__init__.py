"""Settings, URLs, the server and worker processes, wiring, health checks and backups."""
