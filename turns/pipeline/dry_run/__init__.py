"""Runs the real stages in memory, with no database and no write to other systems."""
