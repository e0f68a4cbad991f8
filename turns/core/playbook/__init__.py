"""A business, described in YAML."""
