"""Runs job rows under a lease. It knows nothing of what a job does."""
