"""Notices to Slack."""
