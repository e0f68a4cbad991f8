"""Pages for the audit log, for revealing masked values, and for erasure."""
