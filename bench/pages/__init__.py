"""The console's pages on a large database against a small one."""
